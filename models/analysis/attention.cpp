#include "models/analysis/attention.h"

#include "models/analysis/analysis.h"
#include "models/failures/failurewording.h"
#include "models/support/format.h"

namespace batchscope {
namespace {

using Severity = AttentionItem::Severity;
using Page = Drilldown::Page;

void addSources(const Analysis &analysis, std::vector<AttentionItem> &items)
{
    for (const SourceState state : {SourceState::Unavailable, SourceState::LoginRequired, SourceState::Stale,
                                    SourceState::Forbidden, SourceState::Partial}) {
        QStringList names;
        for (const Source &source : analysis.sources) {
            if (source.state == state && source.hasFailed())
                names.append(source.name);
        }
        if (names.isEmpty())
            continue;
        const bool byDesign = state == SourceState::Forbidden || state == SourceState::Partial;
        items.push_back(
            {byDesign ? Severity::Warning : Severity::Fault,
             tr("%1: %2").arg(countOf(names.size(), "source", "sources"), labelOf(state).toLower()),
             shortList(names),
             {Page::Sources}});
    }
}

void addNodes(const Analysis &analysis, std::vector<AttentionItem> &items)
{
    QStringList notReady;

    for (const NodeRow &node : analysis.nodes.rows) {
        // Skip faulty nodes. A node that has not been ready for five minutes has a finding, which says more.
        if (node.ready == false && node.health.state != Health::Faulty)
            notReady.append(node.name);
    }
    if (!notReady.isEmpty()) {
        items.push_back({Severity::Fault,
                         countOf(notReady.size(), "node is not ready", "nodes are not ready"),
                         notReady.size() == 1 ? QString() : tr("Also %1").arg(shortList(notReady.sliced(1))),
                         notReady.size() == 1 ? Drilldown::toNode(notReady.first())
                                              : Drilldown{.page = Page::Nodes, .text = u"is:not-ready"_s},
                         {},
                         notReady.first()});
    }
}

void addLongWaits(const Analysis &analysis, JobState state, const LongWaits &waits,
                  std::vector<AttentionItem> &items)
{
    constexpr Duration longWait = LongWaits::atLeast;
    const auto &[count, oldest] = waits;
    if (!oldest)
        return;
    items.push_back(
        {Severity::Warning,
         tr("%1 %2, over %3 after creation")
             .arg(countOf(count, "job is", "jobs are"), labelOf(state).toLower(), formatAge(longWait)),
         tr("The oldest was created %1 ago.")
             .arg(formatAge(analysis.at - oldest->created.value_or(analysis.at))),
         {.page = Page::Jobs,
          .state = state,
          .text = u"older:%1m"_s.arg(longWait / 1min),
          .key = oldest->uid},
         {},
         oldest->qualifiedName()});
}

void addFailures(const Analysis &analysis, std::vector<AttentionItem> &items)
{
    const JobRow *latest = nullptr;
    qint64 clustersFault = 0;
    const auto endOf = [](const JobRow &job) { return std::tie(job.record->stateSince, job.record->uid); };
    for (const JobRow &job : analysis.troubledJobs) {
        if (job.state != JobState::Failed || !job.hasEndedSince(analysis.at - recentTime))
            continue;
        clustersFault += job.failure->blame == Blame::Cluster ? 1 : 0;
        if (!latest || endOf(job) > endOf(*latest))
            latest = &job;
    }
    if (!latest)
        return;

    Drilldown link = recentFailuresLink();
    link.key = latest->record->uid;
    const std::optional<Timestamp> &ended = latest->record->stateSince;
    const QString summary = summaryOf(*latest->failure);
    items.push_back(
        {Severity::Warning,
         // The large figure on the Overview also counts the jobs that failed and were deleted.
         tr("%1 failed in the last %2")
             .arg(countOf(analysis.recentFailures, "existing job", "existing jobs"), formatAge(recentTime)),
         (ended ? tr("The latest failed %1 ago: %2.").arg(formatAge(analysis.at - *ended), summary)
                : summary + u'.') +
             (clustersFault > 0 && analysis.recentFailures > 1
                  ? tr(" %1 the cluster's fault.").arg(countOf(clustersFault, "of them was", "of them were"))
                  : QString()),
         link,
         {},
         latest->record->qualifiedName()});
}

/// A row for each kind of finding, with the most GPUs at stake first.
void addFindings(const Analysis &analysis, std::vector<AttentionItem> &items)
{
    std::map<FindingKind, std::vector<const Finding *>> byKind;
    for (const Finding &finding : analysis.findings.rows) {
        if (!analysis.isSnoozed(finding.id()))
            byKind[finding.kind].push_back(&finding);
    }
    std::multimap<qint64, AttentionItem, std::greater<>> ranked;
    for (const auto &[kind, findings] : byKind) {
        const Finding &worst = *findings.front();
        AttentionItem item{kind == FindingKind::FaultyNode ? Severity::Fault : Severity::Warning,
                           describeFindings(kind, std::ssize(findings)),
                           worst.command.isEmpty() ? QString(worst.message + u' ' + worst.nextStep)
                                                   : worst.message,
                           findings.size() == 1 ? Drilldown::toSubjectOf(worst) : findingsLink(kind)};
        item.subject = worst.subject;
        qint64 gpus = 0;
        std::optional<Timestamp> since;
        for (const Finding *finding : findings) {
            gpus += finding->gpus;
            if (finding->since && (!since || finding->since < since))
                since = finding->since;
            item.findings.append(finding->id());
        }
        const bool isOfNodes = kind == FindingKind::FaultyNode || kind == FindingKind::SuspectNode;
        QStringList tags;
        if (kind != FindingKind::HotNode && kind != FindingKind::InertPlugin) {
            if (gpus > 0)
                tags.append(countOf(gpus, "GPU", "GPUs"));
            if (since && !isOfNodes)
                tags.append(tr("for %1").arg(formatAge(analysis.at - *since)));
        }
        item.tag = tags.join(u" · "_s);
        ranked.emplace(gpus, item);
    }
    for (const auto &[gpus, item] : ranked)
        items.push_back(item);
}

} // namespace

Drilldown findingsLink(FindingKind kind)
{
    return {.page = Page::Findings, .text = u"is:"_s + keyOf(kind)};
}

Drilldown recentFailuresLink()
{
    return {.page = Page::Jobs, .state = JobState::Failed, .text = u"ended:%1h"_s.arg(recentTime / 1h)};
}

std::vector<AttentionItem> needsAttention(const Analysis &analysis)
{
    std::vector<AttentionItem> items;
    addFailures(analysis, items);
    addFindings(analysis, items);
    addSources(analysis, items);
    addNodes(analysis, items);
    addLongWaits(analysis, JobState::Pending, analysis.longPending, items);
    addLongWaits(analysis, JobState::Queued, analysis.longQueued, items);
    std::ranges::stable_sort(items, {}, &AttentionItem::severity);
    return items;
}

} // namespace batchscope
