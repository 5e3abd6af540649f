#include "models/session/periodreports.h"

#include "models/history/database.h"
#include "models/history/pastadoption.h"
#include "models/history/recorded.h"
#include "models/session/contexthistory.h"
#include "models/support/format.h"

#include <QtConcurrentMap>

namespace batchscope {

namespace {

/// A cluster under the name of its first context, with the files of all its contexts.
struct RecordedCluster {
    ContextLabel context;
    QString clusterId;
    Result<QStringList> files;
};

std::vector<RecordedCluster> clustersOf(const Workspace &workspace, const std::vector<KnownContext> &contexts)
{
    std::vector<RecordedCluster> clusters;
    for (const KnownContext &known : contexts) {
        const ContextLabel label = workspace.labelOf(known);
        const Result<HistoryPlace> place = label.isDemo ? HistoryPlace() : historyOf(known);
        const RecordedCluster own{label, place ? place->clusterId : QString(),
                                  place.map(&HistoryPlace::files)};
        const auto same = std::ranges::find_if(clusters, [&](const RecordedCluster &one) {
            return isOneCluster(one.context, one.clusterId, label, own.clusterId);
        });
        if (same == clusters.end()) {
            clusters.push_back(own);
        } else if (same->files && own.files) {
            same->files->append(*own.files);
            same->files->removeDuplicates();
            same->context.groups += label.groups;
            same->clusterId = std::max(same->clusterId, own.clusterId);
        }
    }
    return clusters;
}

Result<SeriesAnswers> demoSeries(const QString &context, const std::vector<SeriesQuery> &queries,
                                 TimeRange range, Timestamp now)
{
    return HistoryDatabase::open({}).and_then([&](const auto &database) {
        return database->write({}, Demo::pastOf(context, now), {}, now).and_then([&](const auto &) {
            return answersFrom(*database, queries, range, now);
        });
    });
}

} // namespace

UsagePtr usageOf(const Workspace &workspace, const std::vector<KnownContext> &contexts,
                 const UsageQuery &query, Timestamp now)
{
    return usagesOf(workspace, contexts, query, {query.by}, now).front();
}

std::vector<UsagePtr> usagesOf(const Workspace &workspace, const std::vector<KnownContext> &contexts,
                               UsageQuery query, const std::vector<UsageGrouping> &groupings, Timestamp now)
{
    const Preferences preferences = workspace.settings.preferences();
    const bool isAllDemo = std::ranges::all_of(
        contexts, [&](const KnownContext &one) { return workspace.isDemo(one.server()); });
    query.prices = isAllDemo && workspace.demo && preferences.prices.gpuHour.isEmpty() ? Demo::samplePrices()
                                                                                       : preferences.prices;
    query.ownerKeys = preferences.ownerKeys;

    std::vector<ContextUsage> histories;
    histories.reserve(contexts.size());
    for (const KnownContext &known : contexts) {
        const auto read = [&](const HistoryPlace &place) {
            return recordedUsage(place, {query.period.before.from, query.period.range.to},
                                 workspace.settingsOf(known.name).load.idleFor);
        };
        histories.push_back({workspace.labelOf(known), workspace.isDemo(known.server())
                                                           ? Demo::usageOf(known.name, now)
                                                           : historyOf(known).and_then(read)});
    }
    std::vector<UsagePtr> usages;
    for (Usage &usage : Usage::ofEach(histories, query, groupings, now))
        usages.push_back(std::make_shared<const Usage>(std::move(usage)));
    // Free the rows in the background, since a month of a large cluster takes a while to free.
    releasedInBackground(std::move(histories));
    return usages;
}

Result<Digest> digestOf(const Workspace &workspace, const std::vector<KnownContext> &contexts,
                        const UsageQuery &query, Timestamp now)
{
    Digest digest(usagesOf(workspace, contexts, query, Digest::groupings(contexts.size() > 1), now));
    const Usage &usage = digest.usage();
    if (usage.total.now.covered > 0)
        return digest;
    if (usage.clusters.size() == 1)
        return fail(tr("%1: %2").arg(usage.scope().context.shortName(), usage.clusters.front().problem));
    return fail(
        usage.problem.isEmpty()
            ? tr("Nothing was recorded from %1, in any of the clusters.").arg(formatRange(query.period.range))
            : usage.problem);
}

AdoptionPtr adoptionOf(const Workspace &workspace, const std::vector<KnownContext> &contexts,
                       const Period &period, const QStringList &namespaces, Timestamp now)
{
    const auto read = [&](const RecordedCluster &cluster) {
        if (cluster.context.isDemo)
            return pastAdoptionOf({cluster.context, std::vector{Demo::adoptionOf(cluster.context.name, period,
                                                                                 namespaces, now)}},
                                  period);
        return pastAdoptionOf({cluster.context, cluster.files.and_then([&](const QStringList &files) {
                                   return recordedAdoption(files, period, namespaces);
                               })},
                              period);
    };
    Adoption adoption = sumPastAdoption(
        QtConcurrent::blockingMapped<std::vector<ClusterAdoption>>(clustersOf(workspace, contexts), read),
        period, now);
    adoption.namespaces = namespaces;
    return std::make_shared<const Adoption>(std::move(adoption));
}

Activity activityOf(const Workspace &workspace, const std::vector<KnownContext> &contexts, TimeRange range,
                    const QStringList &namespaces, Timestamp now)
{
    const std::vector<SeriesQuery> queries = activityQueries(namespaces);
    Activity activity{range};
    for (const auto &[context, clusterId, files] : clustersOf(workspace, contexts)) {
        Activity::Recording &recording = activity.clusters.emplace_back(Activity::Recording{context});
        const Result<SeriesAnswers> answers = context.isDemo
                                                  ? demoSeries(context.name, queries, range, now)
                                                  : files.and_then([&](const QStringList &paths) {
                                                        return recordedSeries(paths, queries, range, now);
                                                    });
        if (!answers || answers->empty()) {
            recording.problem = answers ? explainNoHistory()
                                        : tr("Its history cannot be read. %1").arg(answers.error().message);
            continue;
        }
        recording.covered = 100 * answers->front()->recordedShare();
        recording.isPartial = answers->front()->partial;
        if (recording.covered == 0)
            recording.problem = tr("Its history has nothing from %1. That time was not recorded, or is older "
                                   "than the days that are kept.")
                                    .arg(formatRange(range));
        std::ranges::move(activityRows(context, *answers), std::back_inserter(activity.rows));
    }
    return activity;
}

FailureReportPtr failuresOf(const KnownContext &known, const AnalysisPtr &analysis, TimeRange range,
                            const QString &teamLabel)
{
    const Result<PastFailures> past = analysis->context.isDemo
                                          ? Demo::failuresOf(known.name, range, analysis->at)
                                          : historyOf(known).and_then([&](const HistoryPlace &place) {
                                                return recordedFailures(place, range);
                                            });
    return releasedInBackground(FailureReport::of(*analysis, past, range, teamLabel));
}

} // namespace batchscope
