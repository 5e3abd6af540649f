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
    struct Member {
        /// One for each of its contexts; the first sees most.
        std::vector<SummaryPtr> summaries;
        Counts counts;
        QMap<QString, Use> byIntegration;

        const ClusterSummary &summary() const { return *summaries.front(); }
        bool hasAnswered() const { return summary().state == ClusterSummary::State::Answered; }
        QStringList contexts() const;
        /// Why it has not answered, and which other contexts it has.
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
    bool isPartial = false; ///< A cluster that answered could not tell all.
    /// Kueue's names of those that any cluster enables or has jobs of, with their labels.
    QList<std::pair<QString, QString>> integrations;
    Timestamp at;

    static Fleet of(const std::vector<SummaryPtr> &summaries, Timestamp now);
    Scope scope() const;
    /// "27 of 30 clusters".
    QString describeCoverage() const;
    QString describeTotals() const;
};

using FleetPtr = std::shared_ptr<const Fleet>;

/// The analyses as the fleet counts them: a second context of a cluster stays only for jobs that the first
/// cannot see, and a MultiKueue job only where it runs.
std::vector<AnalysisPtr> withoutRepeats(const std::vector<AnalysisPtr> &analyses, const Fleet &fleet);
FleetPtr fleetOf(const std::vector<AnalysisPtr> &analyses, Timestamp now);

} // namespace batchscope
