#pragma once

#include "models/cluster/trends.h"
#include "models/history/objectevent.h"
#include "models/history/pastjob.h"
#include "models/history/schema.h"
#include "models/history/usagerows.h"
#include "models/moments/momenttracker.h"
#include "models/moments/pastanalysis.h"
#include "models/simulation/forecasting.h"
#include "models/support/settings.h"

#include <QHash>

namespace batchscope {

/// One cluster's events and samples in SQLite. Each observation goes into 15-second, 5-minute and hourly
/// rows as it is written, so a chart of any range reads few rows. docs/history.md gives the format.
class HistoryDatabase
{
public:
    /// An empty path opens a database in memory. An Invalid error means that the file is damaged. Opening
    /// with `readOnly` needs no free disk space.
    static Result<std::unique_ptr<HistoryDatabase>> open(const QString &path, bool readOnly = false);

    /// Writes everything in one transaction, and returns the events that were new. Events before `notBefore`
    /// are left out.
    Result<std::vector<const ObjectEvent *>>
    write(const std::vector<ObjectEvent> &events, const std::vector<Observation> &observations,
          Timestamp notBefore, Timestamp now, const UsageRows &usage = {},
          const AdoptionReading &adoption = {}, const std::optional<MomentRows> &moments = {});

    Result<SeriesSet> query(const SeriesQuery &query, TimeRange range, Timestamp now);

    /// Returns the nodes' recent load and the pods' idle stretches. A stretch counts only if it was found
    /// with a threshold no higher than `idlePercent`.
    Trends trends(double idlePercent, Timestamp now);
    /// The holds are read apart from the other rows, so that two connections can work in parallel.
    Result<UsageRows> usageWithoutHolds(TimeRange range);
    Result<std::vector<GpuHold>> holds(TimeRange range);
    /// Empty if that time was not recorded.
    Result<std::optional<RecordedMoment>> moment(Timestamp at, Timestamp now);
    /// The times for which a moment can be read, in order.
    Result<std::vector<TimeRange>> stretches();
    /// The spans whose `what` begins with `prefix`.
    Result<std::vector<RecordedSpan>> spansOf(const QString &prefix);
    /// Whether that time was recorded by a version of Batchscope that wrote no `RecordedSpan::detail`.
    Result<bool> isRecordedWithoutDetail(Timestamp at);
    /// The holds on a node at that time. Only their job, namespace and GPUs are filled in.
    Result<std::vector<GpuHold>> holdsOn(const QString &node, Timestamp at);
    /// See `readEndedJobs`.
    Result<void> forEachEndedJob(const QString &inName, const std::function<bool(PastJob)> &take);
    /// `namespaces` is empty for all.
    Result<AdoptionRows> adoption(const Period &period, const QStringList &namespaces);
    /// Returns the jobs' last failures and where jobs have lately ended. `withUses` adds what the unfinished
    /// jobs have used so far, for a caller that goes on sampling them. Empty if the file cannot be read.
    JobMemory recall(bool withUses, Timestamp now);
    /// Returns the recent runs and forecasts. Empty if the file cannot be read.
    Recollection recollect(Timestamp now);
    /// The youngest first.
    Result<std::vector<PastJob>> jobs(const PastJobQuery &query);
    Result<PastFailures> failures(TimeRange range);
    /// The newest first, up to `limits::eventsListed`.
    Result<std::vector<ObjectEvent>> events(const EventQuery &query);
    /// Copies the samples of one metric from `other`. Where both databases have a sample, the one that covers
    /// more time is kept.
    Result<void> copyMetric(HistoryDatabase &other, const QString &name);

    /// The UID of kube-system, if the file knows it.
    Result<QString> clusterId();

    struct Pruning {
        /// A time that has certainly been reached, from which ages are counted. Empty if the clock is in
        /// doubt, and then nothing is deleted for its age.
        std::optional<Timestamp> surelyReached;
        std::optional<Duration> retention; ///< Empty to keep all.
        std::optional<qint64> maxBytes;
    };
    /// Deletes what is older than its retention. If the file is still larger than `maxBytes`, it then drops
    /// log tails, the events of earlier days, the samples of nodes, and jobs' earlier attempts. The other
    /// samples and the moments go last, the oldest first. Jobs' stories, and the rows that the commands
    /// `usage` and `integrations` report, are never dropped to meet the size.
    Result<void> prune(const Pruning &pruning, Timestamp now);
    /// Resets the horizon if a wrong clock has left it in the future. No event before the horizon is stored,
    /// so new events would otherwise be lost.
    Result<void> mendHorizon(Timestamp now);

    /// Merges in another file of the same cluster. Where both files have a sample, the one that covers more
    /// time is kept.
    Result<void> merge(const QString &otherPath, Timestamp now);
    /// Ends the open runs and holds, and empties the write-ahead log, so that the file can be moved or merged
    /// without that log.
    Result<void> seal(Timestamp now);

    /// Deletes old events, but keeps the newest `most` and all from `keptFrom` on. A deleted event stays
    /// counted in the samples, and is not stored again.
    Result<void> thinEvents(qint64 most, Timestamp keptFrom);

    HistoryDatabase(const QString &path, Sqlite::Access access) : m_sql(path, access) {}

private:
    struct StoredSeries {
        qint64 id;
        Labels labels;
    };

    /// The combined samples of some series, with a value for each bucket. A value is NaN if its bucket has no
    /// sample.
    struct Buckets {
        std::vector<double> sums;
        std::vector<double> seconds; ///< The time that a level's sum covers.
        std::vector<double> lows;
        std::vector<double> highs;
    };

    Result<void> prepare(bool readOnly);
    void addLoads(RecordedMoment &moment, Timestamp now);
    qint64 idOf(const Observation &observation);
    void addSamples(const std::vector<Observation> &observations, Timestamp now);
    std::vector<StoredSeries> seriesOf(const QString &metric);
    /// Reads the combined samples of the series. `mayBePacked` reads the table `packs` too, which only the
    /// series of nodes need.
    Buckets read(const QList<qint64> &series, const TimeGrid &grid, Duration resolution,
                 bool mayBePacked = false);
    void readRecording(SeriesSet &set, const SeriesQuery &query, Duration resolution);
    /// Returns series of negative counts that cancel the events outside the grid's range. The sample rows at
    /// the two ends of the range may reach beyond it, and so count such events.
    std::vector<Series> surplusOf(const SeriesQuery &query, const TimeGrid &grid, Duration resolution);

    Sqlite m_sql;
    /// Older only if the file is open for reading, since it is then not upgraded.
    HistoryFormat m_format = HistoryFormat::Current;
    std::optional<Timestamp> m_textsSweptAt;
    QHash<std::pair<QString, QString>, qint64> m_ids;
};

} // namespace batchscope
