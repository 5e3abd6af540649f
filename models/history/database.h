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
    /// An empty path is a database in memory. Invalid means that the file is damaged. Reading needs no free
    /// space.
    static Result<std::unique_ptr<HistoryDatabase>> open(const QString &path, bool readOnly = false);

    /// All or nothing. Returns the events that were new. Those before `notBefore` are left out.
    Result<std::vector<const ObjectEvent *>>
    write(const std::vector<ObjectEvent> &events, const std::vector<Observation> &observations,
          Timestamp notBefore, Timestamp now, const UsageRows &usage = {},
          const AdoptionReading &adoption = {}, const std::optional<MomentRows> &moments = {});

    Result<SeriesSet> query(const SeriesQuery &query, TimeRange range, Timestamp now);

    /// Idle stretches count only if they were found by a threshold no higher than this one.
    Trends trends(double idlePercent, Timestamp now);
    Result<UsageRows> usage(TimeRange range);
    /// These two are the halves of `usage`, which two connections can read at once.
    Result<UsageRows> usageWithoutHolds(TimeRange range);
    Result<std::vector<GpuHold>> holds(TimeRange range);
    /// Nothing for a time that was not recorded.
    Result<std::optional<RecordedMoment>> moment(Timestamp at, Timestamp now);
    /// The times of which there are moments, in order.
    Result<std::vector<TimeRange>> stretches();
    /// Those whose `what` begins so.
    Result<std::vector<RecordedSpan>> spansOf(const QString &prefix);
    /// Whether an earlier format recorded that time.
    Result<bool> isRecordedWithoutDetail(Timestamp at);
    /// Each has only its job, its namespace and its GPUs.
    Result<std::vector<GpuHold>> holdsOn(const QString &node, Timestamp at);
    /// See `readEndedJobs`.
    Result<void> forEachEndedJob(const QString &inName, const std::function<bool(PastJob)> &take);
    /// `namespaces` is empty for all.
    Result<AdoptionRows> adoption(const Period &period, const QStringList &namespaces);
    /// Empty if it cannot be read. The use of jobs is wanted only where it is carried on.
    JobMemory recall(bool withUses, Timestamp now);
    /// Empty if it cannot be read.
    Recollection recollect(Timestamp now);
    /// The youngest first.
    Result<std::vector<PastJob>> jobs(const PastJobQuery &query);
    Result<PastFailures> failures(TimeRange range);
    /// The newest first, up to `limits::eventsListed`.
    Result<std::vector<ObjectEvent>> events(const EventQuery &query);
    /// Takes in what the other database has of one metric. Where both have a sample, the fuller one stays.
    Result<void> copyMetric(HistoryDatabase &other, const QString &name);

    /// The UID of kube-system, if the file knows it.
    Result<QString> clusterId();

    struct Pruning {
        /// Fine samples expire by this time. Empty where the time is in doubt, and nothing goes by its age.
        std::optional<Timestamp> surelyReached;
        std::optional<Duration> retention; ///< Empty to keep all.
        std::optional<qint64> maxBytes;
    };
    /// Deletes what is past its days. To meet the size it then drops log tails, the events of earlier days,
    /// the samples of nodes, and jobs' earlier attempts. Last go the other samples and the moments, the
    /// oldest first. What `usage` and `integrations` report never goes for the size, and neither do the
    /// stories of jobs.
    Result<void> prune(const Pruning &pruning, Timestamp now);
    /// A wrong clock may have left a horizon in the future, before which no event is taken.
    Result<void> mendHorizon(Timestamp now);

    /// Takes in another file of the same cluster. Where both have a sample, the fuller one stays.
    Result<void> merge(const QString &otherPath, Timestamp now);
    /// Ends what is open and empties the log, so that the file can be moved or merged by itself.
    Result<void> seal(Timestamp now);

    /// Keeps the newest `most` events and all from `keptFrom` on. The others stay in the samples, and are not
    /// taken again.
    Result<void> thinEvents(qint64 most, Timestamp keptFrom);

    HistoryDatabase(const QString &path, Sqlite::Access access) : m_sql(path, access) {}

private:
    struct StoredSeries {
        qint64 id;
        Labels labels;
    };

    /// Of some series together, for each bucket. Each is NaN where there is no sample.
    struct Buckets {
        std::vector<double> sums;
        std::vector<double> seconds; ///< That a level's sum is over.
        std::vector<double> lows;
        std::vector<double> highs;
    };

    Result<void> prepare(bool readOnly);
    void addLoads(RecordedMoment &moment, Timestamp now);
    qint64 idOf(const Observation &observation);
    void addSamples(const std::vector<Observation> &observations, Timestamp now);
    std::vector<StoredSeries> seriesOf(const QString &metric);
    /// Only the series of nodes `mayBePacked`.
    Buckets read(const QList<qint64> &series, const TimeGrid &grid, Duration resolution,
                 bool mayBePacked = false);
    void readRecording(SeriesSet &set, const SeriesQuery &query, Duration resolution);
    /// The rows at a range's two ends may reach beyond it. These negative series take the events out that lie
    /// there.
    std::vector<Series> surplusOf(const SeriesQuery &query, const TimeGrid &grid, Duration resolution);

    Sqlite m_sql;
    HistoryFormat m_format = HistoryFormat::Current; ///< A file that is open for reading keeps its own.
    std::optional<Timestamp> m_textsSweptAt;
    QHash<std::pair<QString, QString>, qint64> m_ids;
};

} // namespace batchscope
