#pragma once

#include "models/analysis/analysis.h"
#include "models/fleet/kueueversion.h"

namespace batchscope {

/// What the fleet keeps of one job.
struct FleetJob {
    Uid uid;
    QString resource;
    QString framework;
    QString integration;
    QString namespaceName;
    QString name;
    JobState state = JobState::Unknown;
    MultiKueueRole role = MultiKueueRole::None;
    bool managed = false;
    std::optional<qint64> gpus;
    QString owner;
    QString team;
};

/// What the fleet keeps of one context.
struct ClusterSummary {
    enum class State { Loading, Answered, SignedOut, Failed };
    struct Integration {
        QString label;
        std::optional<bool> enabled;
        bool usesAreKnown = false;
        std::optional<bool> installed;
    };

    ContextLabel context;
    State state = State::Loading;
    QString problem;
    QString clusterId;
    Timestamp at;
    /// The sum of the sources' coverage. Of two contexts of a cluster, the one with the higher sum sees more.
    qsizetype sourcesRead = 0;

    Listing<FleetJob> jobs;
    QMap<QString, Integration> integrations; ///< By Kueue's name for the integration.
    std::optional<double> gpus;              ///< This and `freeGpus` count whole GPUs.
    std::optional<double> freeGpus;
    std::optional<qint64> findings;
    std::optional<bool> hasKueue;
    QString kueueVersion;

    static std::shared_ptr<const ClusterSummary> of(const Analysis &analysis);
    /// Kueue's version, "yes" if only the version is unknown, "none", or the mark for unknown.
    QString describeKueue() const { return describeKueueVersion(hasKueue, kueueVersion); }
};
using SummaryPtr = std::shared_ptr<const ClusterSummary>;

} // namespace batchscope
