#include "models/admission/queuerows.h"

#include "models/support/format.h"

namespace batchscope {

QString keyOf(Waiting::Stage stage)
{
    constexpr std::array keys{"configuration", "quota", "admission-check", "scheduling", "startup"};
    return QString::fromLatin1(keys.at(size_t(stage)));
}

} // namespace batchscope
