#pragma once

#include "models/cluster/records.h"
#include "models/cluster/trends.h"
#include "models/support/json.h"

namespace batchscope {

/// What pods use, from metrics.k8s.io, by "namespace/name".
struct PodUsage {
    QHash<QString, LoadWindow::Load> pods;
    QString problem; ///< Why the usage of some or all pods is missing.

    /// Takes a PodMetrics, or a list of them.
    void add(const JsonValue &answer);
    std::optional<LoadWindow::Load> of(const PodRecord &pod) const;
};

} // namespace batchscope
