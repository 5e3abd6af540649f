#include "models/analysis/headlines.h"

#include "models/metrics/observation.h"
#include "models/support/format.h"

namespace batchscope {

namespace {

using Of = Headline::Of;
using Page = Drilldown::Page;

QString noteOnHeldGpus(const NodeTotals &totals)
{
    if (totals.gpu.allocatable == 0 && totals.sharesCards && totals.cards.allocatable > 0)
        return tr("%1 of %2 in shares")
            .arg(formatDecimal(totals.cards.requested), formatDecimal(totals.cards.allocatable));
    return totals.gpu.allocatable ? tr("of %1").arg(formatDecimal(totals.gpu.allocatable)) : QString();
}

Headline ofHeldGpus(const NodeTotals &totals)
{
    QStringList lines{
        tr("The whole GPUs that pods and claims hold, from the pods and nodes of the whole cluster.")};
    for (const DeviceCount &one : totals.devices)
        lines.append(plainLine(one.describe()));
    if (const QString cards = totals.describeCards(); !cards.isEmpty())
        lines.append(cards);
    if (totals.lacksDevices)
        lines.append(tr("Some devices that are handed out through DRA could not be counted."));
    const bool hasParts = std::ranges::any_of(
        totals.devices, [](const DeviceCount &one) { return one.kind != DeviceKind::Whole; });
    return {Of::HeldGpus,           totals.gpu.requested, hasParts ? tr("whole GPUs held") : tr("GPUs held"),
            noteOnHeldGpus(totals), lines.join(u'\n'),    {.page = Page::Nodes, .text = u"is:held"_s},
            totals.lacksDevices};
}

QString explainUnread(const Analysis &analysis)
{
    const Source &readings = analysis.source(sources::gpus);
    if (readings.coverage == Coverage::None)
        return u'\n' + readings.detail;
    const qsizetype unread = analysis.nodeTotals.unreadGpuNodes;
    return unread == 0 ? QString()
                       : u'\n' + tr("There is no reading from %1 whose GPUs are held.")
                                     .arg(countOf(unread, "node", "nodes"));
}

Headline ofBusyGpus(const Analysis &analysis)
{
    const NodeTotals &totals = analysis.nodeTotals;
    const std::optional<double> busy = totals.readGpus.used;
    const std::optional<double> percent = totals.readGpus.usedPercent();
    return {Of::BusyGpus,
            busy ? std::optional(std::round(*busy)) : std::nullopt,
            tr("GPUs really busy"),
            percent ? tr("%1 of held").arg(formatPercent(percent))
            : busy  ? QString()
                    : tr("no readings"),
            tr("The utilization of all whole GPUs added up, from the GPU exporters. Two GPUs at 50% count as "
               "one.") +
                explainUnread(analysis),
            {.page = Page::Nodes, .text = u"is:held"_s},
            totals.unreadGpuNodes > 0};
}

Headline ofIdleGpus(const Analysis &analysis)
{
    const LoadRules &rules = analysis.settings.load;
    QString basis = tr("The GPUs of the jobs and other pods whose GPUs have all stayed under %1 for %2, from "
                       "the GPU exporters.")
                        .arg(formatPercent(rules.idlePercent), formatAge(rules.idleFor));
    if (analysis.isIdlenessUndecided)
        basis += u'\n' + tr("Some GPUs are unused now, and have not been watched for that long yet.");
    const QString whyUnknown = analysis.isPast ? tr("not known then")
                               : analysis.isIdlenessUndecided
                                   ? tr("known within %1").arg(formatAge(rules.idleFor))
                                   : tr("no readings");
    Drilldown link = findingsLink(FindingKind::IdleGpus);
    link.showsAllNamespaces = true;
    return {Of::IdleGpus,
            analysis.idleGpus,
            tr("GPUs held idle"),
            analysis.idleGpus ? tr("for at least %1").arg(formatAge(rules.idleFor)) : whyUnknown,
            basis + explainUnread(analysis),
            link,
            !analysis.knowsAll(FindingKind::IdleGpus) || analysis.nodeTotals.unreadGpuNodes > 0};
}

QString shareOfAll(std::optional<double> gpus, const NodeTotals &totals)
{
    const std::optional<double> percent = totals.gpu.percentOf(gpus);
    return percent ? tr("%1 of all").arg(formatShare(*percent)) : QString();
}

Headline ofFreeGpus(const NodeTotals &totals)
{
    return {Of::FreeGpus,
            totals.freeGpus,
            tr("GPUs free"),
            shareOfAll(totals.freeGpus, totals),
            tr("The whole GPUs that no pod holds, on nodes that take pods, from the pods and nodes of the "
               "whole cluster. A queue's quota may still keep a job from them."),
            {.page = Page::Nodes, .text = u"is:free"_s},
            totals.lacksDevices};
}

Headline ofUnavailableGpus(const NodeTotals &totals)
{
    return {Of::UnavailableGpus,
            totals.unavailableGpus,
            tr("GPUs unavailable"),
            shareOfAll(totals.unavailableGpus, totals),
            tr("The whole GPUs that no pod holds, and that are tainted or on nodes that are not ready, "
               "cordoned or under pressure, "
               "from the pods and nodes of the whole cluster."),
            {.page = Page::Nodes, .text = u"is:unavailable"_s},
            totals.lacksDevices};
}

Headline ofLoad(Of of, const Analysis &analysis)
{
    const NodeTotals &totals = analysis.nodeTotals;
    const Gauge &gauge = of == Of::Cpu ? totals.cpu : totals.memory;
    const bool lacksSamples = totals.sampled < std::ssize(analysis.nodes.rows);
    const QString whole = !gauge.allocatable ? QString()
                          : lacksSamples     ? tr("on %1 of %2")
                                               .arg(formatCount(totals.sampled),
                                                    countOf(std::ssize(analysis.nodes.rows), "node", "nodes"))
                          : of == Of::Cpu ? tr("of %1").arg(amountOf(*gauge.allocatable, "core", "cores"))
                                          : tr("of %1").arg(formatBytes(*gauge.allocatable));
    return {
        of,
        gauge.usedPercent(),
        of == Of::Cpu ? tr("CPU used") : tr("memory used"),
        whole,
        tr("What is in use of the allocatable amount, from %1. It covers the %2 with a recent sample, of %3.")
            .arg(analysis.usageSource, countOf(totals.sampled, "node", "nodes"),
                 formatCount(std::ssize(analysis.nodes.rows))),
        {Page::Nodes}};
}

Headline ofJobs(Headline headline, qint64 count, const Analysis &analysis)
{
    if (analysis.jobs.coverage != Coverage::None)
        headline.amount = double(count);
    headline.isPartial |= analysis.jobs.coverage == Coverage::Some;
    return headline;
}

Headline ofWaitingJobs(const Analysis &analysis)
{
    StateCounts waiting;
    for (const JobGroup &group : analysis.jobGroups) {
        if (group.reason)
            waiting += group.jobs;
    }
    QStringList lines{tr(
        "The jobs that have a reason to wait, from the jobs, their queues and their pods. A queued job waits "
        "for its queue to admit it. A pending job has been admitted, and none of its pods runs yet.")};
    for (const JobState state : allJobStates) {
        if (waiting[state] > 0)
            lines.append(tr("%1: %2").arg(labelOf(state), formatCount(waiting[state])));
    }
    // The count is partial if Workloads or pods cannot be read. A job in an unknown state may be queued, and
    // only its pods show that an admitted job waits.
    const bool lacksPods =
        analysis.source(sources::pods).coverageOf(analysis.settings.namespaces) != Coverage::All;
    return ofJobs(
        {.of = Of::WaitingJobs,
         .caption = tr("jobs waiting"),
         .note = analysis.jobs.coverage == Coverage::None ||
                         (waiting[JobState::Queued] == 0 && analysis.jobTotals[JobState::Unknown] > 0)
                     ? QString()
                     : tr("%1 queued").arg(formatCount(waiting[JobState::Queued])),
         .basis = lines.join(u'\n'),
         .link = {.page = Page::Jobs, .text = u"is:waiting"_s},
         .isPartial = lacksPods || analysis.jobTotals[JobState::Unknown] > 0},
        waiting.total(), analysis);
}

} // namespace

QString Headline::format(std::optional<double> any) const
{
    return of == Of::Cpu || of == Of::Memory
               ? formatPercent(any)
               : formatDecimal(any ? std::optional(std::round(*any)) : std::nullopt);
}

QString Headline::shownCaption() const
{
    constexpr std::array singulars{QT_TR_NOOP("GPU held"),        QT_TR_NOOP("GPU really busy"),
                                   QT_TR_NOOP("GPU held idle"),   QT_TR_NOOP("GPU free"),
                                   QT_TR_NOOP("GPU unavailable"), QT_TR_NOOP("CPU used"),
                                   QT_TR_NOOP("memory used"),     QT_TR_NOOP("job running"),
                                   QT_TR_NOOP("job waiting"),     QT_TR_NOOP("job failed")};
    return value() == format(1) ? tr(singulars.at(size_t(of))) : caption;
}

QString Headline::describe() const
{
    return (amount && isPartial ? tr("%1 %2 (partial)") : tr("%1 %2")).arg(value(), shownCaption());
}

SeriesQuery Headline::trendQuery(const QStringList &namespaces) const
{
    if (isOfCluster())
        return {.metric = metric::clusterFigure,
                .filter = {{u"figure"_s, keyOf(of)}},
                .aggregation = Aggregation::Mean};
    if (of == Of::FailedJobs)
        return {.metric = metric::counting(u"jobs"_s, u"failed"_s),
                .mode = SeriesQuery::Mode::Increase,
                .namespaces = namespaces};
    if (of == Of::WaitingJobs)
        return {.metric = metric::waitingJobs, .namespaces = namespaces};
    return {
        .metric = metric::jobs, .filter = {{u"state"_s, keyOf(JobState::Running)}}, .namespaces = namespaces};
}

QString keyOf(Headline::Of of)
{
    constexpr std::array keys{"held-gpus", "busy-gpus", "idle-gpus",    "free-gpus",    "unavailable-gpus",
                              "cpu",       "memory",    "running-jobs", "waiting-jobs", "failed-jobs"};
    return QString::fromLatin1(keys.at(size_t(of)));
}

std::vector<Headline> allHeadlinesOf(const Analysis &analysis)
{
    const NodeTotals &totals = analysis.nodeTotals;
    const Headline running{.of = Of::RunningJobs,
                           .caption = tr("jobs running"),
                           .basis = tr("The jobs of which a pod runs, from the jobs and their pods."),
                           .link = {.page = Page::Jobs, .state = JobState::Running}};
    const Headline failed{.of = Of::FailedJobs,
                          .caption = tr("jobs failed"),
                          .note = tr("in %1, not deleted").arg(formatAge(recentTime)),
                          .basis = tr("The jobs that failed in the last %1, from the jobs that still exist.")
                                       .arg(formatAge(recentTime)),
                          .link = {Page::Failures}};
    return {ofHeldGpus(totals),           ofBusyGpus(analysis),
            ofIdleGpus(analysis),         ofFreeGpus(totals),
            ofUnavailableGpus(totals),    ofLoad(Of::Cpu, analysis),
            ofLoad(Of::Memory, analysis), ofJobs(running, analysis.jobTotals[JobState::Running], analysis),
            ofWaitingJobs(analysis),      ofJobs(failed, analysis.recentFailures, analysis)};
}

std::vector<Headline> headlinesOf(const Analysis &analysis)
{
    const NodeTotals &totals = analysis.nodeTotals;
    const bool hasNoGpus = totals.gpu.allocatable == 0 && totals.devices.empty() && !totals.lacksDevices;
    std::vector<Headline> headlines = allHeadlinesOf(analysis);
    std::erase_if(headlines, [hasNoGpus](const Headline &one) {
        return hasNoGpus ? one.isOfGpus()
                         : one.of == Of::Cpu || one.of == Of::Memory || one.of == Of::RunningJobs;
    });
    return headlines;
}

Headline withDeletedFailures(Headline failed, const SeriesSet &recorded)
{
    const double inHistory = recorded.series.empty() ? 0 : recorded.series.front().overall;
    if (!failed.amount || recorded.recordedShare() == 0)
        return failed;
    failed.basis =
        tr("The jobs that failed in the last %1, from history, which has %2 of that time. Of these, %3 still "
           "exist.")
            .arg(formatAge(recentTime), formatShare(100 * recorded.recordedShare()), failed.value());
    failed.amount = std::max(inHistory, *failed.amount);
    failed.note = tr("in the last %1").arg(formatAge(recentTime));
    failed.isPartial |= recorded.recordedShare() < 0.95;
    return failed;
}

} // namespace batchscope
