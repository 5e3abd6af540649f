#pragma once

#include "models/admission/queues.h"
#include "models/admission/queuesummary.h"
#include "models/analysis/failuresurvey.h"
#include "models/analysis/fitwatch.h"
#include "models/analysis/jobcensus.h"
#include "models/analysis/quotawatch.h"
#include "models/findings/idlegpus.h"
#include "models/jobs/followedjobs.h"

namespace batchscope {

/// Keeps a row for each job, with its reasons, its failure and its findings. A job is examined again when its
/// own objects change, or something else that its row depends on.
class Examiner
{
public:
    /// The parts of a snapshot that are not watched objects, and so have no Touches. Each update compares
    /// them with the last update's. A copy is cheap, since it shares the snapshot's memory.
    struct Notes {
        EventNotes events;
        LogNotes logs;
        QHash<QString, ScaleUpStatus> nodeGroups;
        QHash<QString, std::shared_ptr<const NodeGpus>> gpuReadings;
        QHash<Uid, FailurePtr> failures;
        QHash<QString, std::vector<ReportedPlace>> reportedLines;
        std::shared_ptr<const Forecasts> forecasts;

        static Notes of(const Snapshot &snapshot);
    };

    /// Examines the jobs that the news affects. Only the namespace filter and the rules of load may differ
    /// from the `settings` of the last call. With `hasTimePassed`, it also examines the jobs whose rows
    /// depend on the time.
    void update(const JobNews &news, const Diagnosis &diagnosis, const AnalysisSettings &settings,
                bool hasTimePassed);

    const FilteredJobs &rows() const { return m_rows; }
    const QueueTally &queues() const { return m_queues; }
    const FailureSurvey &failures() const { return m_failures; }
    /// Whether the last update rebuilt `failures()`.
    bool areFailuresNew() const { return m_areFailuresNew; }
    const IdleGpus &idleGpus() const { return m_idle; }
    /// The namespaces whose events could explain the wait of some job.
    QSet<QString> namespacesNeedingEvents() const;
    /// How many jobs the last update examined.
    qsizetype lastExamined() const { return m_lastExamined; }

private:
    using Jobs = QSet<const Job *>;
    struct Kept {
        JobRowPtr row;
        bool needsEvents = false;
    };
    /// What the jobs of one update are examined with.
    struct Round {
        const Diagnosis &diagnosis;
        const FailureFinder finder;
        const QString &teamLabel;
        const QSet<QString> sharedQueueNames;
    };

    Jobs affectedBy(const JobNews &news, const Notes &before, const Diagnosis &diagnosis, bool hasTimePassed);
    void addWaitersForQuota(Jobs &jobs, const Touches &touches, const Queues &queues);
    QSet<QString> linesToCheck(const JobNews &news, const Notes &before, const Queues &queues,
                               bool hasTimePassed) const;
    void addMovedInLine(Jobs &jobs, const QSet<QString> &lines, const Diagnosis &diagnosis) const;
    void examine(const Job &job, const Round &round);
    void renewForecasts(const Notes &before, const Diagnosis &diagnosis);
    void forget(const Job &job, const Queues &queues);
    /// Replaces the job's row, and updates the sums. `kept` is empty for a job that is gone.
    void keep(const Job &job, Kept kept);
    void noteIdleGpus(const Diagnosis &diagnosis, const LoadRules &rules);
    void setIdleFinding(const Job *job, const Finding *finding);

    QHash<const Job *, Kept> m_kept;
    Notes m_notes;

    // What the rows depend on, beside the jobs' own objects.
    QHash<QString, Jobs> m_byLine; ///< The jobs that wait in each queue of the job manager.
    QuotaWatch m_quota;
    FitWatch m_seekingNodes;
    Jobs m_dependOnOthers; ///< Jobs whose rows depend on what other jobs hold, or on their names.
    Jobs m_dependOnNotes;  ///< Jobs whose rows depend on the Notes, the time, nodes or autoscalers.

    FilteredJobs m_rows;
    QueueTally m_queues;
    QHash<const Job *, Attempt> m_lastAttempts;
    FailureSurvey m_failures;
    bool m_areFailuresNew = false;
    IdleGpus m_idle;
    qsizetype m_lastExamined = 0;
    QHash<QString, qint64> m_needingEvents; ///< How many jobs need events, by namespace.
};

} // namespace batchscope
