#include "models/analysis/freshness.h"

#include "models/support/format.h"

namespace batchscope {

Freshness freshnessOf(const LinkStatus &link, const std::vector<Source> &sources, Timestamp now)
{
    using Level = Freshness::Level;
    constexpr Duration longestQuiet = 13s;

    const bool hasData =
        std::ranges::any_of(sources, [](const Source &one) { return one.coverage != Coverage::None; });
    if (link.isDown() && !hasData)
        return {Level::Down,
                link.state == LinkState::LoginRequired ? tr("Login required") : tr("Not connected")};
    if (!link.lastContact)
        return {Level::Waiting, tr("Connecting…")};
    const Duration quiet = now - *link.lastContact;
    if (link.isDown() || quiet > longestQuiet)
        return {Level::Stale, tr("Stale, %1 old").arg(formatAge(quiet))};

    qint64 stale = 0;
    Duration oldest = 0s;
    for (const Source &source : sources) {
        if (source.state != SourceState::Stale)
            continue;
        ++stale;
        oldest = std::max(oldest, now - source.readAt.value_or(now));
    }
    if (stale > 0)
        return {Level::PartlyStale,
                tr("%1 stale, %2 old").arg(countOf(stale, "source", "sources"), formatAge(oldest))};
    for (const Source &source : sources) {
        if (source.state == SourceState::Loading && source.loadedShare)
            return {Level::Waiting,
                    tr("Loading %1, %2…").arg(source.name, formatPercent(*source.loadedShare * 100))};
    }
    if (const auto loading = std::ranges::count(sources, SourceState::Loading, &Source::state); loading > 0)
        return {Level::Waiting, tr("Loading %1…").arg(countOf(loading, "source", "sources"))};
    return {Level::Live, tr("Live, %1 ago").arg(formatAge(quiet))};
}

} // namespace batchscope
