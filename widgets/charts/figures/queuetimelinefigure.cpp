#include "widgets/charts/figures/queuetimelinefigure.h"

#include "models/simulation/forecastwording.h"
#include "models/support/format.h"
#include "widgets/charts/plot/barplot.h"

namespace batchscope {

namespace {

bool waitsForQuota(const QueueMember &member)
{
    return member.role >= QueueMember::Role::Waits;
}

/// When the job is likely to start if it has a forecast, and otherwise when it is likely to end.
Timestamp nextTurnOf(const QueueMember *member)
{
    return (member->forecast ? member->forecast->likely : member->likelyEnd).value_or(Timestamp::max());
}

} // namespace

QueueTimelineFigure::QueueTimelineFigure(SharedRows<QueueMember> members, Timestamp now, bool isPast)
    : Figure({.isPast = isPast}), m_members(std::move(members)), m_now(now)
{
    for (const QueueMember &member : m_members)
        (waitsForQuota(member) ? m_waiters : m_holders).push_back(&member);
    std::ranges::stable_sort(m_holders, {}, nextTurnOf);
    std::ranges::stable_sort(m_waiters, {}, nextTurnOf);
}

std::vector<const QueueMember *> QueueTimelineFigure::firstOf(size_t most) const
{
    const size_t waiters = std::min(m_waiters.size(), most - std::min(m_holders.size(), most / 2));
    std::vector<const QueueMember *> shown(
        m_holders.begin(), m_holders.begin() + std::ptrdiff_t(std::min(m_holders.size(), most - waiters)));
    shown.insert(shown.end(), m_waiters.begin(), m_waiters.begin() + std::ptrdiff_t(waiters));
    return shown;
}

double QueueTimelineFigure::secondsTo(std::optional<Timestamp> time) const
{
    return time ? std::max(toSeconds(*time - m_now), 0.0) : 0;
}

/// The length of the time axis in seconds. It is limited to about twice the time until the last start, since
/// one job that runs for days would otherwise squeeze all the starts into a corner.
double QueueTimelineFigure::horizonOf(const std::vector<const QueueMember *> &shown) const
{
    double lastStart = 0;
    double lastOfAll = 0;
    for (const QueueMember *member : shown) {
        const TimeSpread start = member->forecast ? TimeSpread(*member->forecast) : TimeSpread();
        lastStart = std::max({lastStart, secondsTo(start.earliest), secondsTo(start.likely)});
        lastOfAll = std::max({lastOfAll, lastStart, secondsTo(start.latest), secondsTo(member->likelyEnd)});
    }
    return std::max(lastStart > 0 ? std::min(lastOfAll, 2 * lastStart) : lastOfAll, 600.0) * 1.05;
}

QString QueueTimelineFigure::explain(const QueueMember &member) const
{
    QStringList sentences{plainLine(member.job) + u'.'};
    if (member.forecast)
        sentences.append(describe(*member.forecast, m_now));
    if (member.likelyEnd)
        sentences.append(tr("It is likely to end %1.").arg(describeFromNow(*member.likelyEnd, m_now)));
    if (sentences.size() == 1)
        sentences.append(waitsForQuota(member) ? tr("There is no forecast of its start.")
                                               : tr("Nothing tells when it ends."));
    return sentences.join(u' ');
}

void QueueTimelineFigure::draw(Canvas &canvas, QRectF area) const
{
    const auto hasTime = [](const QueueMember *member) { return member->forecast || member->likelyEnd; };
    if (std::ranges::none_of(m_holders, hasTime) && std::ranges::none_of(m_waiters, hasTime)) {
        canvas.notice(
            area, tr("No forecast"),
            scope().isPast
                ? tr("History does not keep the forecasts of a moment.")
                : tr("A timeline needs jobs that wait, and the run times of those before them. Run times "
                     "come from time limits and from history."));
        return;
    }
    const Theme &theme = canvas.theme();
    area.adjust(8, 4, -8, 0);
    const QColor holding = theme.colour(Use::Held);
    const QColor running = theme.colour(JobState::Queued);
    canvas.legend(area, {canvas.swatch(tr("Holds quota"), holding), canvas.swatch(tr("Likely run"), running),
                         canvas.swatch(tr("Range of the start"), theme.text)});
    area.adjust(0, 0, 0, -barAxisHeight);
    constexpr double leastRowHeight = 16;
    const std::vector<const QueueMember *> shown =
        firstOf(size_t(std::max(area.height() / leastRowHeight, 2.0)));

    BarPlot plot{.rows = shown.size(),
                 .end = horizonOf(shown),
                 .axis = BarPlot::Axis::Grid,
                 .unit = AmountUnit::Seconds};
    BarPlot::Layer runs{0.66, {{Qt::transparent}, {holding}, {running}}};
    BarPlot::Layer ranges{0.12, {{Qt::transparent}, {theme.text}}};
    const auto namespaceOf = [](const QueueMember *member) { return member->job.section(u'/', 0, 0); };
    const bool sharesNamespace =
        std::ranges::count(shown, namespaceOf(shown.front()), namespaceOf) == std::ssize(shown);
    const auto within = [&](std::optional<Timestamp> time) { return std::min(secondsTo(time), plot.end); };
    for (const QueueMember *member : shown) {
        const TimeSpread start = member->forecast ? TimeSpread(*member->forecast) : TimeSpread();
        // Draw a short mark for a job whose start is known and whose end is not.
        const double length = std::max(within(member->likelyEnd) - within(start.likely),
                                       start.likely || member->likelyEnd ? plot.end / 100 : 0);
        plot.names.append(sharesNamespace ? member->job.section(u'/', 1) : member->job);
        runs.stack[0].values.push_back(within(start.likely));
        runs.stack[1].values.push_back(waitsForQuota(*member) ? 0 : length);
        runs.stack[2].values.push_back(waitsForQuota(*member) ? length : 0);
        ranges.stack[0].values.push_back(within(start.earliest));
        ranges.stack[1].values.push_back(
            member->forecast ? within(start.latest.value_or(Timestamp::max())) - within(start.earliest) : 0);
    }
    plot.layers = {runs, ranges};
    plot.namesWidth = std::min(widthOfBarNames(canvas, plot.names), area.width() * 0.38);
    plot.rect = {area.left() + plot.namesWidth, area.top(), area.width() - plot.namesWidth,
                 canvas.rowHeight(area.height(), shown.size(), 26) * double(shown.size())};
    drawBarPlot(canvas, plot);

    const TextStyle small{theme.muted, Qt::AlignLeft, axisLabelPixels};
    for (size_t index = 0; const QueueMember *member : shown) {
        const QRectF row = plot.row(index++);
        if (!hasTime(member))
            canvas.text(row.adjusted(4, 0, 0, 0),
                        waitsForQuota(*member) ? tr("No forecast") : tr("End unknown"), small);
        // Write the time of the end on a bar that is cut off at the edge, since it would otherwise seem to
        // end there.
        if (!waitsForQuota(*member) && secondsTo(member->likelyEnd) > plot.end)
            canvas.text(row.adjusted(0, 0, -6, 0),
                        tr("ends %1").arg(describeFromNow(member->likelyEnd.value_or(m_now), m_now)),
                        {readableOn(holding), Qt::AlignRight, axisLabelPixels});
        canvas.addHitArea({row.adjusted(-plot.namesWidth, 0, 0, 0),
                           [text = explain(*member)] { return text; },
                           Drilldown::toJob(member->uid, member->job)});
    }
    const size_t more = m_holders.size() + m_waiters.size() - shown.size();
    canvas.text({area.left(), plot.rect.bottom(), plot.namesWidth - 16, barAxisHeight + 4},
                more > 0 ? tr("and %1 more").arg(formatCount(qint64(more))) : QString(), small);
}

Sheet QueueTimelineFigure::sheet() const
{
    Sheet sheet{{{tr("Job"), tr("Likely start"), tr("Likely end")}}};
    const auto cellOf = [](std::optional<Timestamp> time) { return time ? toRfc3339(*time) : QString(); };
    for (const QueueMember *member : firstOf(m_holders.size() + m_waiters.size()))
        sheet.rows.push_back({member->job, cellOf(member->forecast ? member->forecast->likely : std::nullopt),
                              cellOf(member->likelyEnd)});
    return sheet;
}

} // namespace batchscope
