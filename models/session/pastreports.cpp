#include "models/session/pastreports.h"

#include "models/history/recorded.h"
#include "models/items/tables.h"
#include "models/session/contexthistory.h"
#include "models/session/demomoment.h"
#include "models/session/periodreports.h"
#include "models/support/background.h"
#include "models/support/format.h"
#include "models/support/text.h"

namespace batchscope {

namespace {

Result<void> forEachPastJob(const Workspace &workspace, const KnownContext &known, const QString &inName,
                            const std::function<bool(PastJob)> &take)
{
    if (!workspace.isDemo(known.server()))
        return historyOf(known).and_then(
            [&](const HistoryPlace &place) { return forEachRecordedJob(place, inName, take); });
    Demo::forEachPastJob(known.name, inName, systemNow(), take);
    return {};
}

/// Whether the analysis would have the job if it still existed.
bool wouldShow(const Analysis &present, const JobRun &run)
{
    const QStringList &shown = present.settings.namespaces;
    const bool isKindRead = present.catalogue && present.catalogue->findResource(run.resource);
    return (shown.isEmpty() || shown.contains(run.namespaceName)) &&
           (!isKindRead || present.source(run.resource).knows(run.namespaceName));
}

Result<Analysis> unpackMoment(const RecordedMoment &moment, const ContextLabel &label,
                              const AnalysisSettings &settings, MomentUse use)
{
    try {
        return analysisOf(moment, label, settings, use);
    } catch (const std::exception &) {
        return fail(ErrorKind::Invalid, tr("History cannot be read. Its record of that time is damaged."));
    }
}

} // namespace

Result<AnalysisPtr> momentOf(const Workspace &workspace, const KnownContext &known, Timestamp at,
                             const AnalysisSettings &settings, Timestamp now)
{
    const Result<RecordedMoment> moment = workspace.isDemo(known.server())
                                              ? simulateDemoMoment(workspace, known.name, at, now)
                                              : historyOf(known).and_then([&](const HistoryPlace &place) {
                                                    return recordedMoment(place, at, now);
                                                });
    return moment.and_then([&](const RecordedMoment &recorded) {
        return unpackMoment(recorded, workspace.labelOf(known), settings, MomentUse::Past)
            .map([](Analysis &&analysis) { return releasedInBackground(std::move(analysis)); });
    });
}

AnalysisPtr lastMomentOf(const Workspace &workspace, const KnownContext &known,
                         const AnalysisSettings &settings, Timestamp now)
{
    const HistoryOwner owner = historyOwnerOf(known);
    const Result<HistoryPlace> place = lastHistoryPlace(owner);
    const std::optional<Timestamp> last = place ? lastTimeRecordedBy(owner, *place) : std::nullopt;
    if (!last)
        return nullptr;
    Result<Analysis> moment =
        recordedMoment(*place, *last, now).and_then([&](const RecordedMoment &recorded) {
            return unpackMoment(recorded, workspace.labelOf(known), settings, MomentUse::StandIn);
        });
    return moment ? releasedInBackground(*std::move(moment)) : nullptr;
}

NodeDetail pastDetailOfNode(const KnownContext &known, const Analysis &moment, const QString &node)
{
    std::vector<GpuHold> holds;
    if (!moment.context.isDemo)
        holds =
            historyOf(known)
                .and_then([&](const HistoryPlace &place) { return recordedHolds(place, node, moment.at); })
                .value_or(holds);

    NodeDetail detail{.isFromHistory = true};
    for (const JobRow &job : moment.jobs.rows) {
        const qsizetype pods = job.nodes.count(node);
        if (pods == 0)
            continue;
        NodeDetail::PastTenant tenant{job.record->qualifiedName(), job.record->uid, job.owner, pods};
        for (const GpuHold &hold : holds) {
            if (hold.job == job.record->uid)
                tenant.gpus = tenant.gpus.value_or(0) + hold.gpus;
        }
        if (pods == job.nodes.size())
            tenant.gpus = job.cardsHeld;
        detail.pastTenants.push_back(tenant);
    }
    const QStringList &shown = moment.settings.namespaces;
    for (const GpuHold &hold : holds) {
        if (hold.job.isEmpty() && (shown.isEmpty() || shown.contains(hold.namespaceName)))
            detail.pastTenants.push_back(
                {tr("A pod of no job, in %1").arg(hold.namespaceName), {}, {}, 1, hold.gpus});
    }
    std::ranges::stable_sort(detail.pastTenants, std::greater(), &NodeDetail::PastTenant::gpus);
    return detail;
}

Result<std::vector<PastJob>> pastJobsOf(const Workspace &workspace, const KnownContext &known,
                                        const PastJobQuery &query)
{
    if (!workspace.isDemo(known.server()))
        return historyOf(known).and_then(
            [&](const HistoryPlace &place) { return recordedJobs(place, query); });
    return Demo::pastJobsOf(known.name, query, systemNow());
}

DeletedJobs deletedJobsOf(const Workspace &workspace, const KnownContext &known, const Analysis &present,
                          const DeletedJobsQuery &query)
{
    const auto catalogue =
        std::make_shared<Catalogue>(present.catalogue ? *present.catalogue : Catalogue::builtIn());
    QSet<Uid> seen;
    for (const JobRow &job : present.jobs.rows)
        seen.insert(job.record->uid);

    DeletedJobs found{catalogue};
    std::vector<JobRow> rows;
    const auto take = [&](const PastJob &job) {
        if (query.isCancelled && query.isCancelled())
            return false;
        if (seen.contains(job.run.uid) || !wouldShow(present, job.run))
            return true;
        JobRow row = job.toRow(*catalogue, present.settings.teamLabel);
        if (!jobMatches(present.at, row, query.filter))
            return true;
        found.hasMore = rows.size() >= query.most;
        if (!found.hasMore) {
            seen.insert(job.run.uid);
            rows.push_back(std::move(row));
        }
        return !found.hasMore;
    };
    if (!query.wanted.isEmpty())
        std::ranges::for_each(pastJobsOf(workspace, known, {query.wanted}).value_or(std::vector<PastJob>()),
                              take);
    if (const Result<void> read = forEachPastJob(workspace, known, query.inName, take); !read)
        found.problem = tr("History cannot be read. %1").arg(read.error().message);
    found.rows = std::move(rows);
    return found;
}

std::vector<SearchHit> searchDeletedJobs(const Workspace &workspace, const KnownContext &known,
                                         const Analysis &present, const QStringList &words)
{
    constexpr int behindAllThatExist = 4;
    const QString kind = tr("Deleted job");
    DeletedJobs deleted;
    for (auto word = words.begin(); word != words.end() && deleted.rows.empty(); ++word)
        deleted = deletedJobsOf(workspace, known, present,
                                {.filter = {words}, .most = 3, .inName = word->section(u'/', -1)});
    std::vector<SearchHit> hits;
    for (const JobRow &job : deleted.rows) {
        const JobRecord &record = *job.record;
        Drilldown link = Drilldown::toJob(record.uid, record.qualifiedName());
        link.showsDeleted = true;
        hits.push_back({record.name,
                        tr("%1 · %2 · ended %3 ago")
                            .arg(record.namespaceName, record.framework->name,
                                 formatAge(present.at - record.stateSince.value_or(present.at))),
                        kind, link, behindAllThatExist});
    }
    if (deleted.hasMore)
        hits.push_back({tr("More deleted jobs that match"),
                        tr("Show them as a list"),
                        kind,
                        {.text = words.join(u' '), .showsDeleted = true},
                        behindAllThatExist});
    return hits;
}

} // namespace batchscope
