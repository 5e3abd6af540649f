#include "models/fleet/fleet.h"

#include "models/analysis/jobcounts.h"
#include "models/support/format.h"

#include <algorithm>

namespace batchscope {

namespace {

std::vector<Fleet::Member> groupByCluster(const std::vector<SummaryPtr> &summaries)
{
    std::vector<Fleet::Member> members;
    for (const SummaryPtr &summary : summaries) {
        const auto isIts = [&](const Fleet::Member &member) {
            return std::ranges::any_of(member.summaries, [&](const SummaryPtr &other) {
                return isOneCluster(summary->context, summary->clusterId, other->context, other->clusterId);
            });
        };
        const auto first = std::ranges::find_if(members, isIts);
        if (first == members.end()) {
            members.push_back({{summary}});
            continue;
        }
        // This context may show that members which seemed to be different clusters are the same. Merge them.
        const auto linked = std::stable_partition(first + 1, members.end(), std::not_fn(isIts));
        for (auto other = linked; other != members.end(); ++other)
            std::ranges::copy(other->summaries, std::back_inserter(first->summaries));
        first->summaries.push_back(summary);
        members.erase(linked, members.end());
    }
    for (Fleet::Member &member : members)
        std::ranges::stable_sort(member.summaries, std::greater(), [](const SummaryPtr &one) {
            return std::pair(one->state == ClusterSummary::State::Answered, one->sourcesRead);
        });
    return members;
}

QString nameOf(const FleetJob &job)
{
    return nameInFleet(job.resource, job.namespaceName, job.name);
}

QSet<QString> copiesIn(const std::vector<SummaryPtr> &summaries)
{
    QSet<QString> names;
    for (const SummaryPtr &summary : summaries) {
        for (const FleetJob &job : summary->jobs.rows) {
            if (job.role == MultiKueueRole::Copy)
                names.insert(nameOf(job));
        }
    }
    return names;
}

void countJobs(Fleet &fleet, Fleet::Member &member, const QSet<QString> &copies, QSet<QString> &countedCopies)
{
    QSet<Uid> seen;
    for (const SummaryPtr &summary : member.summaries) {
        for (const FleetJob &job : summary->jobs.rows) {
            if (member.summaries.size() > 1 && seen.contains(job.uid))
                continue;
            if (member.summaries.size() > 1)
                seen.insert(job.uid);
            if (job.role == MultiKueueRole::Original && copies.contains(nameOf(job)))
                continue;
            // For a moment after a requeue, two workers can have a copy of the same job.
            if (job.role == MultiKueueRole::Copy && countedCopies.contains(nameOf(job)))
                continue;
            if (job.role == MultiKueueRole::Copy)
                countedCopies.insert(nameOf(job));

            fleet.jobs.push_back({summary.get(), &job});
            for (Fleet::Counts *counts : {&member.counts, &fleet.totals}) {
                ++counts->jobs[job.state];
                ++counts->byFramework[job.framework][job.state];
            }
            ++(job.managed ? member.byIntegration[job.integration].managed
                           : member.byIntegration[job.integration].unmanaged);
        }
    }
}

/// Returns the analysis with only the jobs in `kept`. The other jobs are also taken out of its sums.
Analysis narrowedTo(Analysis analysis, const QSet<Uid> &kept)
{
    std::vector<JobRow> jobs;
    std::vector<FrameworkRow> frameworks = analysis.frameworks.rows.all();
    std::vector<IntegrationRow> integrations = analysis.integrations.rows.all();
    for (const JobRow &job : analysis.jobs.rows) {
        if (kept.contains(job.record->uid)) {
            jobs.push_back(job);
            continue;
        }
        --analysis.jobTotals[job.state];
        for (FrameworkRow &row : frameworks) {
            if (row.framework != job.record->framework || !row.jobs)
                continue;
            --(*row.jobs)[job.state];
            if (row.gpusHeld)
                *row.gpusHeld -= job.gpusHeld.value_or(0);
        }
        for (IntegrationRow &row : integrations) {
            std::optional<qint64> &count = job.managed == true ? row.managedJobs : row.unmanagedJobs;
            if (row.framework == job.record->framework && count)
                --*count;
        }
    }
    analysis.jobs.rows = std::move(jobs);
    analysis.frameworks.rows = std::move(frameworks);
    analysis.integrations.rows = std::move(integrations);
    return analysis;
}

} // namespace

QStringList Fleet::Member::contexts() const
{
    QStringList names;
    for (const SummaryPtr &one : summaries)
        names.append(one->context.name);
    return names;
}

QString Fleet::Member::note() const
{
    const QString others =
        summaries.size() > 1 ? tr("The same cluster as %1.").arg(shortList(contexts().sliced(1))) : QString();
    return QString(summary().problem + u' ' + others).trimmed();
}

ClusterSummary::Integration Fleet::Member::integration(const QString &name) const
{
    // An integration that this cluster does not list counts as disabled, provided that the cluster's
    // configuration could be read.
    const ClusterSummary::Integration job = summary().integrations.value(u"batch/job"_s);
    return summary().integrations.value(
        name, {name, job.enabled ? std::optional(false) : std::nullopt, job.usesAreKnown});
}

QString Fleet::Counts::describeFrameworks() const
{
    QStringList parts;
    for (const auto &[name, states] : byFramework.asKeyValueRange())
        parts.append(tr("%1 %2").arg(formatCount(states.total()), plainLine(name)));
    return parts.join(u", ");
}

Fleet Fleet::of(const std::vector<SummaryPtr> &summaries, Timestamp now)
{
    Fleet fleet{.clusters = groupByCluster(summaries), .at = now};
    const QSet<QString> copies = copiesIn(summaries);
    QSet<QString> countedCopies;
    QMap<QString, QString> labels;
    for (Member &member : fleet.clusters) {
        if (!member.hasAnswered())
            continue;
        const ClusterSummary &summary = member.summary();
        ++fleet.answered;
        fleet.isPartial |= summary.jobs.coverage != Coverage::All || !summary.freeGpus;
        countJobs(fleet, member, copies, countedCopies);
        member.counts.freeGpus = summary.freeGpus;
        member.counts.findings = summary.findings;
        if (summary.freeGpus)
            fleet.totals.freeGpus = fleet.totals.freeGpus.value_or(0) + *summary.freeGpus;
        if (summary.findings)
            fleet.totals.findings = fleet.totals.findings.value_or(0) + *summary.findings;
        for (const auto &[name, integration] : summary.integrations.asKeyValueRange()) {
            if (integration.enabled == true || member.byIntegration.contains(name))
                labels.insert(name, integration.label);
        }
    }
    for (const auto &[name, label] : labels.asKeyValueRange())
        fleet.integrations.append({name, label});
    return fleet;
}

QString Fleet::describeCoverage() const
{
    const QString all = countOf(std::ssize(clusters), "cluster", "clusters");
    const QString text = tr("%1 of %2").arg(formatCount(qint64(answered)), all);
    return isPartial ? tr("%1, some in part").arg(text) : text;
}

QString Fleet::describeTotals() const
{
    if (answered == 0)
        return describeCoverage();
    return tr("%1 · %2 running, %3 queued · %4 · %5")
        .arg(describeCoverage(), formatCount(totals.jobs[JobState::Running]),
             formatCount(totals.jobs[JobState::Queued]),
             totals.freeGpus ? amountOf(*totals.freeGpus, "GPU free", "GPUs free") : tr("free GPUs unknown"),
             totals.findings ? countOf(*totals.findings, "finding", "findings") : tr("findings unknown"));
}

Scope Fleet::scope() const
{
    std::vector<ContextLabel> labels;
    labels.reserve(clusters.size());
    for (const Member &member : clusters)
        labels.push_back(member.summary().context);
    return {.context = labelOfAll(labels), .at = at};
}

FleetPtr fleetOf(const std::vector<AnalysisPtr> &analyses, Timestamp now)
{
    std::vector<SummaryPtr> summaries;
    summaries.reserve(analyses.size());
    for (const AnalysisPtr &analysis : analyses)
        summaries.push_back(ClusterSummary::of(*analysis));
    return std::make_shared<const Fleet>(Fleet::of(summaries, now));
}

std::vector<AnalysisPtr> withoutRepeats(const std::vector<AnalysisPtr> &analyses, const Fleet &fleet)
{
    QHash<QString, QSet<Uid>> counted;
    for (const auto &[summary, job] : fleet.jobs)
        counted[summary->context.name].insert(job->uid);

    std::vector<AnalysisPtr> kept;
    for (const Fleet::Member &member : fleet.clusters) {
        for (const SummaryPtr &summary : member.summaries) {
            const bool isFirst = summary == member.summaries.front();
            const QSet<Uid> own = counted.value(summary->context.name);
            const AnalysisPtr &whole = *std::ranges::find(
                analyses, summary->context.name, [](const AnalysisPtr &one) { return one->context.name; });
            if (isFirst && own.size() == std::ssize(summary->jobs.rows)) {
                kept.push_back(whole);
            } else if (isFirst || !own.isEmpty()) {
                auto rest = std::make_shared<Analysis>(narrowedTo(*whole, own));
                if (!isFirst) {
                    rest->nodes = {};
                    rest->queues = {};
                    rest->counters = {};
                    rest->findings = {};
                }
                kept.push_back(rest);
            }
        }
    }
    return kept;
}

} // namespace batchscope
