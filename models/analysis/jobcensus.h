#pragma once

#include "models/analysis/analysis.h"

#include <map>

namespace batchscope {

using JobRowPtr = std::shared_ptr<const JobRow>;

/// A set of job rows and their sums. Replacing a row updates the sums.
class JobCensus
{
public:
    /// `old` is null for a job that is new, and `row` for one that is gone.
    void replace(const JobRowPtr &old, const JobRowPtr &row);

    JobRows rows() const { return m_rows.rows(); }
    /// Gives the analysis these jobs and their sums.
    void fill(Analysis &analysis) const;
    /// How many jobs wait in each namespace that has jobs.
    QMap<QString, qint64> waitingJobs() const;

private:
    struct GroupKey {
        const Framework *framework = nullptr;
        QString namespaceName;
        QString queue;
        QString admittingQueue;
        QString runtime;
        QLatin1StringView scheduler;
        std::optional<ReasonCode> reason;
        QString owner;
        QString team;

        bool operator==(const GroupKey &) const = default;
        friend size_t qHash(const GroupKey &key, size_t seed)
        {
            return qHashMulti(seed, key.framework, key.namespaceName, key.queue, key.runtime, key.owner,
                              key.team, key.reason ? int(*key.reason) : -1);
        }
    };
    /// A sum of amounts that may be unknown. It counts the unknown amounts, so that the total is known again
    /// once they have all been removed.
    struct Sum {
        __int128_t known = 0;
        qint64 unknowns = 0;

        void add(std::optional<qint64> amount, int sign);
        std::optional<qint64> total() const;
    };
    struct Group {
        JobGroup sums;
        Sum gpusHeld;
        Sum managed;
    };
    using ByAge = std::multimap<std::pair<Timestamp, Uid>, std::shared_ptr<const JobRecord>>;

    void countInGroup(const JobRow &job, int sign);
    void countByAge(const JobRow &job, int sign);
    void replaceForecast(const JobRow *old, const JobRow *row);
    static LongWaits longWaitsAmong(const ByAge &jobs, Timestamp now);

    RowEditor<JobRow> m_rows;
    RowEditor<JobRow> m_troubled;
    QHash<GroupKey, Group> m_groups;
    ByAge m_pending;
    ByAge m_queued;
    /// The UID in the key gives jobs with equal times a fixed order.
    std::map<std::pair<Timestamp, Uid>, ForecastWait> m_byExpectedStart;
};

/// The rows of all jobs, and of those that a namespace filter lets through.
class FilteredJobs
{
public:
    /// An empty list lets every namespace through.
    void setFilter(const QStringList &namespaces);
    void replace(const JobRowPtr &old, const JobRowPtr &row);

    /// Gives the analysis its jobs and their sums. The analysis' namespace filter must be the one given to
    /// `setFilter`, or empty.
    void fill(Analysis &analysis) const;

private:
    JobRowPtr ifShown(const JobRowPtr &row) const;

    QStringList m_namespaces;
    JobCensus m_all;
    JobCensus m_shown; ///< Empty without a filter.
};

} // namespace batchscope
