#include "widgets/charts/figures/jobsfigure.h"

#include "models/support/format.h"
#include "widgets/charts/plot/barplot.h"

#include <ranges>

namespace batchscope {
namespace {

constexpr std::array stackingOrder{JobState::Running, JobState::Restarting, JobState::Pending,
                                   JobState::Queued,  JobState::Suspended,  JobState::Succeeded,
                                   JobState::Failed,  JobState::Unknown};
constexpr double shortestRow = 15;
constexpr double tallestRow = 40;

struct Bar {
    QString label;
    Drilldown drilldown;
    std::optional<StateCounts> jobs;
    SourceState source = SourceState::Ok;
    /// The row sums up the groups that do not fit. Only its number is shown, since its bar would dwarf the
    /// others.
    bool isRest = false;
};

using Grouping = JobsView::Grouping;
constexpr std::array groupingWords{"framework", "namespace", "queue", "runtime", "reason", "owner", "team"};

/// Whether the group's bar is named after its framework. When grouping by runtime, that is so for jobs
/// without a runtime.
bool goesByFramework(const JobGroup &group, Grouping grouping)
{
    return grouping == Grouping::Framework || (grouping == Grouping::Runtime && group.runtime.isEmpty());
}

/// The key of the group's queue. Two schedulers may have queues of the same name, so the keys of Kueue's
/// queues end in a character that no name has.
QString queueKeyOf(const JobGroup &group)
{
    return group.scheduler.gate == Gate::Job && !group.queue.isEmpty() ? group.queue + u'\n' : group.queue;
}

Bar emptyQueueBarFor(const JobGroup &group, bool isNameShared)
{
    if (!isNameShared || group.scheduler.name.isEmpty())
        return {group.queue.isEmpty() ? tr("No queue") : group.queue, Drilldown::toJobsOf({{}, group.queue}),
                StateCounts()};
    return {u"%1 (%2)"_s.arg(group.queue, group.scheduler.name),
            Drilldown::toJobsOf({group.scheduler, group.queue}), StateCounts()};
}

QString barKeyOf(const JobGroup &group, Grouping grouping)
{
    if (goesByFramework(group, grouping))
        return group.framework->name;
    if (grouping == Grouping::Reason)
        return labelOf(group.reason.value_or(ReasonCode::Other));
    if (grouping == Grouping::Owner || grouping == Grouping::Team)
        return grouping == Grouping::Owner ? group.owner : group.team;
    return grouping == Grouping::Namespace ? group.namespaceName
           : grouping == Grouping::Queue   ? queueKeyOf(group)
                                           : group.runtime;
}

Bar emptyBarFor(const JobGroup &group, Grouping grouping)
{
    const QString name = barKeyOf(group, grouping);
    if (goesByFramework(group, grouping))
        return {name,
                {.framework = name, .text = grouping == Grouping::Runtime ? u"runtime:"_s : QString()},
                StateCounts()};
    if (grouping == Grouping::Reason)
        return {name, {.reason = group.reason}, StateCounts()};
    const QString word = QString::fromLatin1(groupingWords.at(size_t(grouping)));
    return {name.isEmpty() ? tr("No %1").arg(word) : name,
            {.text = word + u':' + asFilterValue(name)},
            StateCounts()};
}

bool isShown(const JobGroup &group, JobsView view)
{
    return view.grouping != Grouping::Reason || group.reason;
}

StateCounts totalsOf(const JobSums &sums, JobsView view)
{
    StateCounts totals;
    for (const JobGroup &group : sums.groups) {
        if (isShown(group, view))
            totals += group.jobs;
    }
    return totals;
}

/// Returns at most `most` bars, the longest first. When grouping by framework, a kind that could not be read
/// gets a row too, so that it is not mistaken for a kind without jobs.
std::vector<Bar> barsOf(const JobSums &sums, JobsView view, size_t most)
{
    QHash<QString, QSet<QString>> queuesByName;
    for (const JobGroup &group : sums.groups) {
        if (view.grouping == Grouping::Queue)
            queuesByName[group.queue].insert(queueKeyOf(group));
    }
    QHash<QString, Bar> byName;
    for (const JobGroup &group : sums.groups) {
        if (!isShown(group, view))
            continue;
        Bar &bar = byName[barKeyOf(group, view.grouping)];
        if (!bar.jobs) {
            bar = view.grouping == Grouping::Queue
                      ? emptyQueueBarFor(group, queuesByName[group.queue].size() > 1)
                      : emptyBarFor(group, view.grouping);
        }
        *bar.jobs += view.countsGpus ? group.gpusAsked : group.jobs;
    }
    std::vector<Bar> bars(byName.begin(), byName.end());
    std::ranges::sort(bars, {}, [](const Bar &bar) {
        return std::pair(-bar.jobs.value_or(StateCounts()).total(), bar.label);
    });
    for (const FrameworkRow &row : sums.frameworks.rows) {
        if (!row.jobs && view.grouping == Grouping::Framework)
            bars.push_back({row.framework->name, {}, std::nullopt, row.source});
    }
    if (bars.size() <= most)
        return bars;

    Bar rest{tr("%1 others").arg(bars.size() - most + 1), {}, std::nullopt, bars.back().source, true};
    for (const Bar &bar : bars | std::views::drop(most - 1)) {
        if (bar.jobs)
            (rest.jobs ? *rest.jobs : rest.jobs.emplace()) += *bar.jobs;
    }
    bars.resize(most - 1);
    bars.push_back(rest);
    return bars;
}

QString breakdown(const Bar &bar, const StateCounts &jobs)
{
    QStringList lines{tr("%1: %2").arg(bar.label, formatCount(jobs.total()))};
    for (const JobState state : stackingOrder) {
        if (jobs[state] > 0)
            lines.append(u"%1 %2"_s.arg(formatCount(jobs[state]), labelOf(state).toLower()));
    }
    return lines.join(u'\n');
}

void annotate(Canvas &canvas, const QRectF &area, const BarPlot &plot, size_t index, const Bar &bar)
{
    const Theme &theme = canvas.theme();
    const QRectF row = plot.row(index);
    const int pixels = plot.textPixels();
    const QRectF wholeRow(area.left(), row.top(), area.width(), row.height());
    if (!bar.jobs) {
        canvas.text(row.adjusted(8, 0, 0, 0), tr("unknown: %1").arg(labelOf(bar.source).toLower()),
                    {theme.muted, Qt::AlignLeft, pixels});
        canvas.addHitArea({wholeRow, [] { return tr("See Sources for the reason."); },
                           Drilldown{Drilldown::Page::Sources}});
        return;
    }

    const StateCounts &jobs = *bar.jobs;
    const auto explain = [bar, jobs] { return breakdown(bar, jobs); };
    if (bar.isRest) {
        canvas.text(row.adjusted(2, 0, 0, 0), tr("%1 between them").arg(formatCount(jobs.total())),
                    {theme.muted, Qt::AlignLeft, pixels});
        canvas.addHitArea({wholeRow, explain, bar.drilldown});
        return;
    }
    qint64 start = 0;
    for (const JobState state : stackingOrder) {
        const QRectF segment(QPointF(plot.xOf(double(start)), row.top()),
                             QPointF(plot.xOf(double(start + jobs[state])), row.bottom()));
        start += jobs[state];
        if (jobs[state] == 0)
            continue;
        Drilldown inState = bar.drilldown;
        inState.state = state;
        canvas.addHitArea({segment, explain, inState});
        const TextStyle style{readableOn(theme.colour(state)), Qt::AlignHCenter, 11, QFont::Medium};
        if (const QString count = formatCount(jobs[state]);
            row.height() >= 21 && canvas.widthOf(count, style) + 8 < segment.width())
            canvas.text(segment, count, style);
    }
    const double end = plot.xOf(double(start)) + 7;
    canvas.text({end, row.top(), area.right() - end + 4, row.height()}, formatCount(start),
                {theme.text, Qt::AlignLeft, pixels, QFont::DemiBold});
    canvas.addHitArea({wholeRow, explain, bar.drilldown});
}

} // namespace

QString JobsFigure::id() const
{
    return (m_view.countsGpus ? u"gpus-per-"_s : u"jobs-per-"_s) +
           QString::fromLatin1(groupingWords.at(size_t(m_view.grouping)));
}

QString JobsFigure::title() const
{
    return (m_view.countsGpus ? tr("GPUs per %1") : tr("Jobs per %1"))
        .arg(tr(groupingWords.at(size_t(m_view.grouping))));
}

Sheet JobsFigure::sheet() const
{
    Sheet sheet{{{title()}}};
    for (const JobState state : allJobStates)
        sheet.rows.front().emplace_back(labelOf(state));
    for (const Bar &bar : barsOf(m_jobs, m_view, std::numeric_limits<size_t>::max())) {
        std::vector<SortKey> &row = sheet.rows.emplace_back(std::vector<SortKey>{bar.label});
        for (const JobState state : allJobStates)
            row.push_back(bar.jobs ? SortKey(double((*bar.jobs)[state])) : SortKey());
    }
    return sheet;
}

QString JobsFigure::subtitle() const
{
    if (m_view.countsGpus) {
        qint64 unsized = 0;
        for (const JobGroup &group : m_jobs.groups)
            unsized += isShown(group, m_view) ? group.ofUnknownSize : 0;
        const QString caveat =
            unsized > 0 ? tr("; %1 of unknown size").arg(countOf(unsized, "job", "jobs")) : QString();
        const QString what = m_view.grouping == Grouping::Reason
                                 ? tr("GPUs that waiting jobs request, by first reason and state%1")
                                 : tr("GPUs that jobs hold or wait for, by state%1");
        return qualified(what.arg(caveat), m_jobs.frameworks.coverage, m_jobs.sources());
    }
    const QString count = m_jobs.frameworks.coverage == Coverage::None
                              ? tr("Jobs")
                              : countOf(totalsOf(m_jobs, m_view).total(), "job", "jobs");
    const QString when = scope().isPast ? tr("at that time") : tr("now");
    const QString what = m_view.grouping == Grouping::Reason ? tr("%1 waiting %2, by first reason and state")
                         : !scope().namespaces.isEmpty()     ? tr("%1 in the chosen namespaces %2, by state")
                                                             : tr("%1 in the cluster %2, by state");
    return qualified(what.arg(count, when), m_jobs.frameworks.coverage, m_jobs.sources());
}

double JobsFigure::heightForAllRows() const
{
    return legendLineHeight + barAxisHeight +
           shortestRow * double(barsOf(m_jobs, m_view, std::numeric_limits<size_t>::max()).size());
}

bool JobsFigure::drawsLike(const Figure &other) const
{
    const auto *same = dynamic_cast<const JobsFigure *>(&other);
    return same && m_view == same->m_view && m_jobs.equalsApartFromTime(same->m_jobs);
}

void JobsFigure::draw(Canvas &canvas, QRectF area) const
{
    if (m_jobs.frameworks.coverage == Coverage::None) {
        canvas.sourceNotice(area, tr("Jobs"), m_jobs.from.source(u"jobs.batch"));
        return;
    }
    if (m_jobs.groups.empty() && barsOf(m_jobs, m_view, 1).empty()) {
        QStringList kinds;
        for (const FrameworkRow &row : m_jobs.frameworks.rows)
            kinds.append(row.framework->name);
        canvas.notice(area, m_jobs.from.isSettled() ? tr("No jobs") : tr("Loading…"),
                      tr("Kinds watched: %1").arg(shortList(kinds, 6)));
        return;
    }

    const StateCounts totals = totalsOf(m_jobs, m_view);
    if (m_view.grouping == Grouping::Reason && totals.total() == 0) {
        canvas.notice(area, m_jobs.from.isSettled() ? tr("No job waits") : tr("Loading…"), {});
        return;
    }

    std::vector<Canvas::LegendEntry> legend;
    for (const JobState state : stackingOrder) {
        if (totals[state] > 0 && !(m_view.countsGpus && isFinished(state)))
            legend.push_back(canvas.swatch(labelOf(state), canvas.theme().colour(state)));
    }
    canvas.legend(area, legend);

    const std::vector<Bar> bars =
        barsOf(m_jobs, m_view, size_t(std::max(2.0, (area.height() - barAxisHeight) / shortestRow)));
    BarPlot plot{.rows = bars.size(), .axis = BarPlot::Axis::Grid, .countsWholes = true};
    for (const Bar &bar : bars) {
        plot.names.append(bar.label);
        if (!bar.isRest)
            plot.end = std::max(plot.end, double(bar.jobs.value_or(StateCounts()).total()));
    }
    std::vector<PlotSeries> &stack = plot.layers.emplace_back().stack;
    for (const JobState state : stackingOrder) {
        PlotSeries &segments = stack.emplace_back(PlotSeries{canvas.theme().colour(state)});
        for (const Bar &bar : bars)
            segments.values.push_back(bar.jobs && !bar.isRest ? double((*bar.jobs)[state]) : qQNaN());
    }
    plot.namesWidth = std::min(widthOfBarNames(canvas, plot.names), area.width() / 3);
    const double totalsWidth = canvas.widthOf(formatCount(qint64(plot.end) * 10)) + 8;
    plot.rect = area.adjusted(plot.namesWidth, 0, -totalsWidth, -barAxisHeight);
    plot.rect.setHeight(canvas.rowHeight(plot.rect.height(), bars.size(), tallestRow) * double(bars.size()));
    drawBarPlot(canvas, plot);
    for (size_t i = 0; i < bars.size(); ++i)
        annotate(canvas, area, plot, i, bars[i]);
}

} // namespace batchscope
