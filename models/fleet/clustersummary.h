#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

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
    qsizetype sourcesRead = 0; ///< Tells which of two contexts sees more.

    Listing<FleetJob> jobs;
    QMap<QString, Integration> integrations; ///< By Kueue's name.
    std::optional<double> gpus;              ///< Whole ones, as is the next.
    std::optional<double> freeGpus;
    std::optional<qint64> findings;
    std::optional<bool> hasKueue;
    QString kueueVersion;

    static std::shared_ptr<const ClusterSummary> of(const Analysis &analysis);
    /// Its version, "yes", "none", or the mark for unknown.
    QString describeKueue() const;
};
using SummaryPtr = std::shared_ptr<const ClusterSummary>;

} // namespace batchscope
