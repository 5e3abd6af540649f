#pragma once

#include "models/cluster/trends.h"
#include "models/history/adoptionrows.h"
#include "models/history/historyplace.h"
#include "models/history/pastjob.h"
#include "models/history/usagerows.h"
#include "models/moments/pastanalysis.h"
#include "models/simulation/forecasting.h"

/// Reads history, whichever process writes it.
namespace batchscope {

class HistoryDatabase;

/// The nodes' load and the pods' idle stretches of the last minutes. Empty if history cannot be read.
Trends recordedTrends(const HistoryPlace &place, double idlePercent, Timestamp now);

/// See `HistoryDatabase::recall`. Empty if history cannot be read.
JobMemory recordedMemory(const HistoryPlace &place, bool withUses, Timestamp now);
/// The recent runs and forecasts. Empty if history cannot be read.
Recollection recordedRecollection(const HistoryPlace &place, Timestamp now);
/// The matching jobs, the youngest first. A query by name gives only the last job of each kind.
Result<std::vector<PastJob>> recordedJobs(const HistoryPlace &place, const PastJobQuery &query);
Result<PastFailures> recordedFailures(const HistoryPlace &place, TimeRange range);

/// The rows of all the cluster's files, without the idle stretches that are shorter than `idleFor`.
Result<UsageRows> recordedUsage(const HistoryPlace &place, TimeRange range, Duration idleFor);

/// Fails with NotFound if `at` was not recorded. The error then names the nearest times that were.
Result<RecordedMoment> recordedMoment(const HistoryPlace &place, Timestamp at, Timestamp now);
/// The time of the last moment that this context recorded itself. Moments of other contexts do not count,
/// since those may have other roles. Empty if there is none, or if history cannot be read.
std::optional<Timestamp> lastTimeRecordedBy(const HistoryOwner &owner, const HistoryPlace &place);
/// See `HistoryDatabase::holdsOn`.
Result<std::vector<GpuHold>> recordedHolds(const HistoryPlace &place, const QString &node, Timestamp at);
/// See `readEndedJobs`. A job that is in two files comes twice.
Result<void> forEachRecordedJob(const HistoryPlace &place, const QString &inName,
                                const std::function<bool(PastJob)> &take);

/// Returns the rows of each file. `namespaces` is empty for all.
Result<std::vector<AdoptionRows>> recordedAdoption(const QStringList &files, const Period &period,
                                                   const QStringList &namespaces);

using SeriesAnswers = std::vector<std::shared_ptr<const SeriesSet>>;
/// An answer for each query.
Result<SeriesAnswers> answersFrom(HistoryDatabase &database, const std::vector<SeriesQuery> &queries,
                                  TimeRange range, Timestamp now);
/// An answer for each query, from the file that recorded most of the range. Empty if `files` is empty.
Result<SeriesAnswers> recordedSeries(const QStringList &files, const std::vector<SeriesQuery> &queries,
                                     TimeRange range, Timestamp now);

/// Says that a context has no history, and how to start one.
QString explainNoHistory();

} // namespace batchscope
