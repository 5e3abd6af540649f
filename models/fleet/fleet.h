#pragma once

#include "models/analysis/analysis.h"
#include "models/fleet/clustersummary.h"

namespace batchscope {

/// Several contexts side by side, with each cluster and each job counted once.
struct Fleet {
    struct Use {
        qint64 managed = 0;
        qint64 unmanaged = 0;
    };
    struct Counts {
        StateCounts jobs;
        QMap<QString, StateCounts> byFramework;
        std::optional<double> freeGpus;
        std::optional<qint64> findings;

        /// "12 Job, 3 RayJob".
        QString describeFrameworks() const;
    };
    /// One cluster, with all the contexts that reach it.
    struct Member {
        /// A summary for each context of the cluster. The context that sees the most comes first.
        std::vector<SummaryPtr> summaries;
        Counts counts;
        QMap<QString, Use> byIntegration;

        const ClusterSummary &summary() const { return *summaries.front(); }
        bool hasAnswered() const { return summary().state == ClusterSummary::State::Answered; }
        QStringList contexts() const;
        /// Says why the cluster has not answered, if it has not, and names its other contexts.
        QString note() const;
        ClusterSummary::Integration integration(const QString &name) const;
    };
    struct Job {
        const ClusterSummary *seenBy;
        const FleetJob *job;
    };

    std::vector<Member> clusters; ///< In the order of their first contexts.
    std::vector<Job> jobs;
    Counts totals;
    qsizetype answered = 0;
    bool isPartial = false; ///< The jobs or the free GPUs of a cluster that answered are not fully known.
    /// Kueue's name and the label of each integration that some cluster enables or has jobs of.
    QList<std::pair<QString, QString>> integrations;
    Timestamp at;

    static Fleet of(const std::vector<SummaryPtr> &summaries, Timestamp now);
    Scope scope() const;
    /// "27 of 30 clusters".
    QString describeCoverage() const;
    QString describeTotals() const;
};

using FleetPtr = std::shared_ptr<const Fleet>;

/// Returns the analyses without what the fleet would otherwise count twice. A second context of a cluster
/// keeps only the jobs that the first cannot see, and a MultiKueue job stays only in the cluster that runs
/// it.
std::vector<AnalysisPtr> withoutRepeats(const std::vector<AnalysisPtr> &analyses, const Fleet &fleet);
FleetPtr fleetOf(const std::vector<AnalysisPtr> &analyses, Timestamp now);

} // namespace batchscope
