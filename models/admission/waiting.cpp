#include "models/admission/waiting.h"

#include <array>

namespace batchscope {

bool Waiting::has(ReasonCode code) const
{
    return std::ranges::find(reasons, code, &Reason::code) != reasons.end();
}

QString keyOf(Waiting::Stage stage)
{
    constexpr std::array keys{"configuration", "quota", "admission-check", "scheduling", "startup"};
    return QString::fromLatin1(keys.at(size_t(stage)));
}

} // namespace batchscope
