#pragma once

#include "models/analysis/scope.h"
#include "models/fleet/kueueversion.h"
#include "models/support/period.h"

namespace batchscope {

struct Fleet;

/// Jobs, by whether Kueue had a Workload for them.
struct JobTally {
    qint64 managed = 0;
    qint64 unmanaged = 0;
    qint64 unknown = 0;
    // How many of the managed jobs are MultiKueue jobs on their manager, and how many are copies on a worker.
    qint64 originals = 0;
    qint64 copies = 0;

    qint64 total() const { return managed + unmanaged + unknown; }
    /// False if there are jobs, and none of them is known to be managed or unmanaged.
    bool isTold() const { return unknown == 0 || managed + unmanaged > 0; }
    /// The managed jobs, in percent of those known to be managed or unmanaged. Empty if there are no such
    /// jobs.
    std::optional<double> share() const;
    JobTally &operator+=(const JobTally &other);
    bool operator==(const JobTally &) const = default;
};

/// One integration in one cluster. An empty optional is unknown.
struct IntegrationUse {
    std::optional<bool> enabled;
    std::optional<bool> installed;
    std::optional<JobTally> jobs;
    /// The jobs of the period before. Empty unless both periods were recorded to about the same extent.
    std::optional<JobTally> before;
    /// The jobs in each of some equal parts of the period before, followed by those in each part of the
    /// period.
    std::vector<JobTally> trend;
    bool differs = false; ///< Whether `enabled` differs from the rest of the cluster's group.
};

/// An integration was turned on or off.
struct IntegrationChange {
    Timestamp at; ///< When it was first seen.
    ContextLabel context;
    QString name;
    bool enabled = false;
};

/// A cluster's version of Kueue changed.
struct VersionChange {
    Timestamp at; ///< When it was first seen.
    ContextLabel context;
    QString from;
    QString to;
};

/// Which of Kueue's integrations one cluster enables and uses.
struct ClusterAdoption {
    ContextLabel context;
    QString problem; ///< Why its figures are missing.
    std::optional<bool> hasKueue;
    QString kueueVersion; ///< Empty if it is not known.
    // How much of the period and of the one before was recorded, in percent.
    double covered = 0;
    double coveredBefore = 0;
    bool isPartial = false;             ///< Some namespaces or kinds were not visible.
    QMap<QString, IntegrationUse> uses; ///< By Kueue's name for the integration.
    /// What `use` returns for an integration that is not in `uses`.
    IntegrationUse otherwise;
    std::vector<IntegrationChange> changes;
    std::vector<VersionChange> upgrades;

    /// Whether the cluster differs from the rest of its group in having Kueue, or in Kueue's version.
    bool kueueDiffers = false;
    /// How the cluster differs from the rest of its group, in clauses such as "does not enable RayJob".
    QStringList differences;

    IntegrationUse use(const QString &name) const { return uses.value(name, otherwise); }
    /// Kueue's version, "yes" if only the version is unknown, "none", or the mark for unknown.
    QString describeKueue() const { return describeKueueVersion(hasKueue, kueueVersion); }
};

/// One integration, or all of them, over all clusters.
struct AdoptionRow {
    QString name; ///< Kueue's name for the integration. Empty for the total.
    QString label;
    qint64 enabledIn = 0;
    qint64 installedIn = 0;
    /// The number of clusters in which it is unknown whether the integration is enabled.
    qint64 unknownIn = 0;
    std::optional<JobTally> jobs;
    /// The jobs of the period before. Empty unless both periods were recorded to about the same extent in
    /// every cluster that has figures.
    std::optional<JobTally> before;
    /// The change of the managed share, in percentage points. It counts only the clusters in which both
    /// periods were recorded to about the same extent.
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
    std::vector<IntegrationChange> changes; ///< The oldest first.
    /// The oldest first.
    std::vector<VersionChange> upgrades;
    /// The number of clusters in which both periods were recorded to about the same extent.
    qint64 comparedIn = 0;
    QString problem; ///< Why there are no figures at all.

    /// Adds the clusters up, and finds those that differ from their group.
    static Adoption of(std::vector<ClusterAdoption> clusters, const std::optional<Period> &period,
                       Timestamp now);
    static Adoption of(const Fleet &fleet);

    Scope scope() const;
    /// Null for a name that no cluster knows.
    const AdoptionRow *find(const QString &name) const;
    /// Whether some cluster enables the row's integration, has jobs of it, or has turned it on or off.
    bool isInPlay(const AdoptionRow &row) const;
    qint64 clustersWithFigures() const;
    /// "2 of 3 clusters · 82% of the period recorded".
    QString describeCoverage() const;
    /// Says what share of the jobs Kueue manages.
    QString describeTotal() const;
    /// A line for each change of configuration, the newest first.
    QStringList describeChanges() const;
    /// A line for each way in which a cluster differs from its group.
    QStringList describeDifferences() const;
};

using AdoptionPtr = std::shared_ptr<const Adoption>;

/// "TFJob" for "kubeflow.org/tfjob".
QString labelOfIntegration(const QString &name);
/// Formats a percentage. A share that is only close to 0% or 100% shows as 1% or 99%.
QString formatManagedShare(std::optional<double> percent);
/// "+12 points".
QString formatPoints(std::optional<double> points);

} // namespace batchscope
