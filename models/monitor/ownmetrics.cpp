#include "models/monitor/ownmetrics.h"

#include "models/fleet/fleet.h"
#include "models/monitor/clustermetrics.h"

#include <set>

namespace batchscope {
namespace {

/// The counts of the context's job events. It leaves out the kinds and namespaces that an earlier context of
/// the same cluster also sees.
JobCounts eventsOnlyIn(const Analysis &analysis, const std::vector<AnalysisPtr> &clusters,
                       const JobCounters &counters)
{
    JobCounts events = counters.of(analysis.context.name);
    for (const AnalysisPtr &other : clusters) {
        if (other.get() == &analysis)
            break;
        if (isOneCluster(other->context, other->clusterId, analysis.context, analysis.clusterId))
            std::erase_if(events, [&](const auto &entry) {
                return other->source(entry.first.resource).knows(entry.first.namespaceName);
            });
    }
    return events;
}

void addJobs(ExportedPage &page, const Analysis &analysis, const JobCounts &events)
{
    const JobCounts present = countJobs(analysis.jobs.rows);
    // A group gets a series for every state and event as soon as it has a job, even if the count is 0.
    // Prometheus cannot see a counter rise from a series that did not exist.
    std::set<JobKey> groups;
    for (const auto *counts : {&present, &events}) {
        for (const auto &[key, count] : *counts)
            groups.insert({key.resource, key.namespaceName, key.managed});
    }
    const auto countIn = [](const JobCounts &counts, JobKey key, const QString &what) {
        key.what = what;
        return counts.contains(key) ? double(counts.at(key)) : 0;
    };

    for (const JobKey &group : groups) {
        if (!analysis.source(group.resource).isCurrent())
            continue;
        Labels labels{{u"context"_s, analysis.context.name},
                      {u"resource"_s, group.resource},
                      {u"job_namespace"_s, group.namespaceName},
                      {u"managed"_s, group.managed}};
        for (const QString &event : jobEventNames()) {
            page.addCounter(
                metric::counting(u"jobs"_s, event),
                u"Top-level jobs %1 since this process started, derived from the objects."_s.arg(event),
                labels, countIn(events, group, event));
        }
        for (const JobState state : allJobStates) {
            labels.insert(u"state"_s, keyOf(state));
            page.addGauge(metric::jobs, u"Top-level jobs that exist now."_s, labels,
                          countIn(present, group, keyOf(state)));
        }
    }
}

void addIntegrations(ExportedPage &page, const Analysis &analysis)
{
    if (analysis.link.isDown())
        return;
    for (const IntegrationRow &row : analysis.integrations.rows) {
        const Labels labels{{u"context"_s, analysis.context.name}, {u"integration"_s, row.name}};
        if (row.enabled && analysis.integrationsSource().state != SourceState::Stale)
            page.addGauge(u"batchscope_integration_enabled"_s, u"Whether Kueue's configuration lists it."_s,
                          labels, *row.enabled);
        if (row.installed && analysis.source(sources::discovery).state != SourceState::Stale)
            page.addGauge(u"batchscope_integration_installed"_s, u"Whether the API server offers its kind."_s,
                          labels, *row.installed);
    }
}

} // namespace

std::string ownMetricsPage(const std::vector<AnalysisPtr> &clusters, const JobCounters &counters)
{
    ExportedPage page;
    const std::vector<AnalysisPtr> distinct =
        clusters.size() > 1 ? withoutRepeats(clusters, *fleetOf(clusters, clusters.front()->at)) : clusters;
    QSet<Uid> failedJobs;
    for (const AnalysisPtr &analysis : distinct) {
        addJobs(page, *analysis, eventsOnlyIn(*analysis, distinct, counters));
        addIntegrations(page, *analysis);
        addClusterMetrics(page, *analysis);
        addFailureMetrics(page, *analysis, failedJobs);
        for (size_t kind = 0; analysis->link.state == LinkState::Live && kind < findingKinds; ++kind) {
            const auto count = std::ranges::count(analysis->findings.rows, FindingKind(kind), &Finding::kind);
            if (count > 0 || analysis->knowsAll(FindingKind(kind))) {
                page.addGauge(u"batchscope_findings"_s, u"Findings that stand now, snoozed ones included."_s,
                              {{u"context"_s, analysis->context.name}, {u"kind"_s, keyOf(FindingKind(kind))}},
                              double(count));
            }
        }
        const auto addSource = [&](const QString &name, bool up) {
            page.addGauge(u"batchscope_source_up"_s,
                          u"Whether the source answers. One that is not installed has no series."_s,
                          {{u"context"_s, analysis->context.name}, {u"source"_s, name}}, up);
        };
        if (analysis->link.state != LinkState::Connecting)
            addSource(u"server"_s, analysis->link.state == LinkState::Live);
        for (const Source &source : analysis->sources) {
            if (source.isCurrent() || source.hasFailed())
                addSource(source.name, source.isCurrent());
        }
    }
    return std::move(page).text();
}

} // namespace batchscope
