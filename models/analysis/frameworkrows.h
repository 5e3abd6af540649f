#pragma once

#include "models/cluster/catalogue.h"
#include "models/cluster/source.h"

namespace batchscope {

/// The sums over the jobs of one kind.
struct FrameworkRow {
    const Framework *framework = nullptr;
    SourceState source = SourceState::Loading;
    std::optional<StateCounts> jobs;
    std::optional<qint64> gpusHeld;

    bool operator==(const FrameworkRow &) const = default;
};

/// One of the job manager's integrations: whether it is enabled, and how many jobs go through it.
struct IntegrationRow {
    QString name;                         ///< The integration's name in the job manager's configuration.
    const Framework *framework = nullptr; ///< Null if the catalogue has no framework for that name.
    std::optional<bool> enabled;
    std::optional<bool> installed;
    std::optional<qint64> managedJobs;
    std::optional<qint64> unmanagedJobs;
    std::optional<qint64> bypassingJobs;
    /// Whether the Training Operator's --enable-scheme covers this kind. Empty if that is unknown or does not
    /// apply.
    std::optional<bool> runByOperator;

    QString label() const { return framework ? framework->name : plainLine(name); }
    bool operator==(const IntegrationRow &) const = default;
};

} // namespace batchscope
