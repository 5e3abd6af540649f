#include "widgets/charts/figures/figure.h"

#include "models/support/format.h"
#include "models/support/period.h"

namespace batchscope {

QString qualified(const QString &text, Coverage coverage, const std::vector<const Source *> &drawnFrom)
{
    const auto any = [&](SourceState state) {
        return std::ranges::count(drawnFrom, state, &Source::state) > 0;
    };
    if (any(SourceState::Stale))
        return tr("Stale · %1").arg(text);
    if (any(SourceState::Loading))
        return tr("Loading · %1").arg(text);
    return coverage == Coverage::Some ? tr("Partial · %1").arg(text) : text;
}

QString Figure::describeTime() const
{
    if (const std::optional<TimeRange> range = period())
        return formatRange(*range);
    return scope().isPast ? tr("%1, from history").arg(formatTime(scope().at)) : formatTime(scope().at);
}

QString Figure::datedSubtitle() const
{
    const QString time = describeTime();
    return subtitle().contains(time) ? subtitle() : tr("%1 · %2").arg(time, subtitle());
}

} // namespace batchscope
