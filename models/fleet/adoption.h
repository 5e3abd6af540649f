#pragma once

#include "models/analysis/scope.h"
#include "models/support/period.h"

namespace batchscope {

struct Fleet;

/// Jobs, by whether Kueue had a Workload for them.
struct JobTally {
    qint64 managed = 0;
    qint64 unmanaged = 0;
    qint64 unknown = 0;
    // The managed ones that are a MultiKueue job on its manager, and a copy on a worker.
    qint64 originals = 0;
    qint64 copies = 0;

    qint64 total() const { return managed + unmanaged + unknown; }
    /// Whether `managed` and `unmanaged` say anything.
    bool isTold() const { return unknown == 0 || managed + unmanaged > 0; }
    /// The managed ones, in percent of those that can be told apart.
    std::optional<double> share() const;
    JobTally &operator+=(const JobTally &other);
    bool operator==(const JobTally &) const = default;
};

/// One integration in one cluster. An empty optional is unknown.
struct IntegrationUse {
    std::optional<bool> enabled;
    std::optional<bool> installed;
    std::optional<JobTally> jobs;
    std::optional<JobTally> before; ///< Only where the period before was recorded alike.
    std::vector<JobTally> trend;    ///< Over equal parts of the period before, and then of the period.
    bool differs = false;           ///< From the rest of the cluster's group, in being enabled.
};

/// An integration was turned on or off.
struct IntegrationChange {
    Timestamp at; ///< When it was first seen.
    ContextLabel context;
    QString name;
    bool enabled = false;
};

struct VersionChange {
    Timestamp at; ///< When it was first seen.
    ContextLabel context;
    QString from;
    QString to;
};

struct ClusterAdoption {
    ContextLabel context;
    QString problem; ///< Why its figures are missing.
    std::optional<bool> hasKueue;
    QString kueueVersion; ///< Empty if it is not known.
    // How much of the period and of the one before was recorded, in percent.
    double covered = 0;
    double coveredBefore = 0;
    bool isPartial = false;             ///< Some namespaces or kinds were not visible.
    QMap<QString, IntegrationUse> uses; ///< By Kueue's name.
    /// Stands for each integration that is not among `uses`.
    IntegrationUse otherwise;
    std::vector<IntegrationChange> changes;
    std::vector<VersionChange> upgrades;

    bool kueueDiffers = false; ///< From the rest of its group, in having Kueue or in its version.
    QStringList differences;   ///< Each a clause, such as "has RayJob off".

    IntegrationUse use(const QString &name) const { return uses.value(name, otherwise); }
    /// Its version, "yes", "none", or the mark for unknown.
    QString describeKueue() const;
};

/// One integration, or all of them, over all clusters.
struct AdoptionRow {
    QString name; ///< Kueue's. Empty for the total.
    QString label;
    qint64 enabledIn = 0;
    qint64 installedIn = 0;
    qint64 unknownIn = 0; ///< Clusters for which it is not known whether it is enabled.
    std::optional<JobTally> jobs;
    /// Only if the period before was recorded alike in every cluster that has figures.
    std::optional<JobTally> before;
    /// Of the managed share, in points, within the clusters that were recorded alike.
    std::optional<double> change;
    std::vector<JobTally> trend;
};

/// Which of Kueue's integrations some clusters enable and use: over a period, or among the jobs that exist
/// now.
struct Adoption {
    std::optional<Period> period;
    QStringList namespaces; ///< Empty for all.
    Timestamp at;           ///< When it was worked out.
    std::vector<ClusterAdoption> clusters;
    std::vector<AdoptionRow> rows; ///< The most jobs first.
    AdoptionRow total;
    std::vector<IntegrationChange> changes; ///< The oldest first, as is the next.
    std::vector<VersionChange> upgrades;
    qint64 comparedIn = 0; ///< The clusters whose two periods were recorded alike.
    QString problem;       ///< Why there are no figures at all.

    /// Adds the clusters up, and finds those that differ from their group.
    static Adoption of(std::vector<ClusterAdoption> clusters, const std::optional<Period> &period,
                       Timestamp now);
    static Adoption of(const Fleet &fleet);

    Scope scope() const;
    /// Null for a name that no cluster knows.
    const AdoptionRow *find(const QString &name) const;
    /// Whether some cluster enables it, has jobs of it, or has turned it on or off.
    bool isInPlay(const AdoptionRow &row) const;
    qint64 clustersWithFigures() const;
    /// "2 of 3 clusters · 82% of the period recorded".
    QString describeCoverage() const;
    /// One sentence that answers the question.
    QString describeTotal() const;
    /// A line for each change of configuration, the newest first.
    QStringList describeChanges() const;
    /// A line for each way in which a cluster differs from its group.
    QStringList describeDifferences() const;
};

using AdoptionPtr = std::shared_ptr<const Adoption>;

/// "TFJob" for "kubeflow.org/tfjob".
QString labelOfIntegration(const QString &name);
/// Never 0% or 100% for a share that is neither.
QString formatManagedShare(std::optional<double> percent);
/// "+12 points".
QString formatPoints(std::optional<double> points);

} // namespace batchscope
