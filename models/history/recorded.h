#pragma once

#include "models/cluster/trends.h"
#include "models/history/adoptionrows.h"
#include "models/history/historyplace.h"
#include "models/history/pastjob.h"
#include "models/history/usagerows.h"
#include "models/moments/pastanalysis.h"
#include "models/simulation/forecasting.h"

/// Reads history, whoever writes it.
namespace batchscope {

class HistoryDatabase;

/// What it knows of the last minutes. Nothing if it cannot be read.
Trends recordedTrends(const HistoryPlace &place, double idlePercent, Timestamp now);

/// Likewise. See `HistoryDatabase::recall`.
JobMemory recordedMemory(const HistoryPlace &place, bool withUses, Timestamp now);
/// Empty if history cannot be read.
Recollection recordedRecollection(const HistoryPlace &place, Timestamp now);
/// The youngest first, and one of each kind.
Result<std::vector<PastJob>> recordedJobs(const HistoryPlace &place, const PastJobQuery &query);
Result<PastFailures> recordedFailures(const HistoryPlace &place, TimeRange range);

/// The rows of all the cluster's files, without the idle stretches that are shorter than `idleFor`.
Result<UsageRows> recordedUsage(const HistoryPlace &place, TimeRange range, Duration idleFor);

/// For a time that was not recorded, it fails with NotFound, and says which times were.
Result<RecordedMoment> recordedMoment(const HistoryPlace &place, Timestamp at, Timestamp now);
/// That of the last moment which this context recorded itself, since others may have other roles. Nothing if
/// there is none, or if history cannot be read.
std::optional<Timestamp> lastTimeRecordedBy(const HistoryOwner &owner, const HistoryPlace &place);
/// See `HistoryDatabase::holdsOn`.
Result<std::vector<GpuHold>> recordedHolds(const HistoryPlace &place, const QString &node, Timestamp at);
/// See `readEndedJobs`. A job that is in two files comes twice.
Result<void> forEachRecordedJob(const HistoryPlace &place, const QString &inName,
                                const std::function<bool(PastJob)> &take);

/// From each of these files. `namespaces` is empty for all.
Result<std::vector<AdoptionRows>> recordedAdoption(const QStringList &files, const Period &period,
                                                   const QStringList &namespaces);

using SeriesAnswers = std::vector<std::shared_ptr<const SeriesSet>>;
/// An answer for each query.
Result<SeriesAnswers> answersFrom(HistoryDatabase &database, const std::vector<SeriesQuery> &queries,
                                  TimeRange range, Timestamp now);
/// The same, from the file that recorded most of the range. Without a file there is no answer.
Result<SeriesAnswers> recordedSeries(const QStringList &files, const std::vector<SeriesQuery> &queries,
                                     TimeRange range, Timestamp now);

/// Says that a context has no history, and how to start one.
QString explainNoHistory();

} // namespace batchscope
