#pragma once

#include "models/cluster/catalogue.h"
#include "models/cluster/source.h"

namespace batchscope {

struct FrameworkRow {
    const Framework *framework = nullptr;
    SourceState source = SourceState::Loading;
    std::optional<StateCounts> jobs;
    std::optional<qint64> gpusHeld;

    bool operator==(const FrameworkRow &) const = default;
};

struct IntegrationRow {
    QString name;                         ///< As the job manager's configuration has it.
    const Framework *framework = nullptr; ///< Null for a name that only that configuration knows.
    std::optional<bool> enabled;
    std::optional<bool> installed;
    std::optional<qint64> managedJobs;
    std::optional<qint64> unmanagedJobs;
    std::optional<qint64> bypassingJobs;
    std::optional<bool> runByOperator; ///< By the Training Operator's --enable-scheme.

    QString label() const { return framework ? framework->name : plainLine(name); }
    bool operator==(const IntegrationRow &) const = default;
};

} // namespace batchscope
