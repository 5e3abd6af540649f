#include "models/cluster/source.h"

#include <array>

namespace batchscope {

QString keyOf(SourceState state)
{
    constexpr std::array keys{"loading",        "ok",          "partial", "absent", "forbidden",
                              "login-required", "unavailable", "stale"};
    return QString::fromLatin1(keys.at(size_t(state)));
}

QString labelOf(SourceState state)
{
    constexpr std::array labels{QT_TR_NOOP("Loading"),     QT_TR_NOOP("OK"),
                                QT_TR_NOOP("Partial"),     QT_TR_NOOP("Not installed"),
                                QT_TR_NOOP("Forbidden"),   QT_TR_NOOP("Login required"),
                                QT_TR_NOOP("Unavailable"), QT_TR_NOOP("Stale")};
    return tr(labels.at(size_t(state)));
}

bool Source::knows(const QString &inNamespace) const
{
    return state == SourceState::Absent || coverage == Coverage::All || namespaces.contains(inNamespace);
}

Coverage Source::coverageOf(const QStringList &filter) const
{
    Coverage within = state == SourceState::Absent ? Coverage::All : coverage;
    if (within == Coverage::Some && !filter.isEmpty()) {
        const auto known = std::ranges::count_if(filter, [this](const QString &name) { return knows(name); });
        within = known == filter.size() ? Coverage::All : known > 0 ? Coverage::Some : Coverage::None;
    }
    return lacksObjects ? std::min(within, Coverage::Some) : within;
}

const Source &findSource(const std::vector<Source> &all, QAnyStringView name)
{
    static const Source loading;
    const auto found = std::ranges::find_if(all, [&](const Source &source) { return source.name == name; });
    return found == all.end() ? loading : *found;
}

} // namespace batchscope
