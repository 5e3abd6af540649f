#pragma once

#include "models/api/request.h"
#include "models/support/json.h"
#include "models/support/series.h"

namespace batchscope {

/// A metric of custom.metrics.k8s.io or external.metrics.k8s.io.
struct ApiMetric {
    QString name; ///< As discovery lists it: "nodes/load", "pods/queue_length", or bare if it is external.
    QString basePath; ///< Of the group version that serves it.
    bool namespaced = true;

    QString resource() const { return name.contains(u'/') ? name.section(u'/', 0, 0) : QString(); }
    /// Its name on the Metrics page and in history: "custom:nodes/load", "external:lag".
    QString chartName() const;
    /// For every object of its kind. The namespace is left out where it has none.
    ApiRequest request(const QString &inNamespace) const;
};

/// From a group version's discovery document.
std::vector<ApiMetric> readOfferedMetrics(const JsonValue &resourceList, const QString &basePath);

struct MetricValue {
    Labels labels; ///< `namespace` and `name` of the object, or an external metric's own.
    double value = 0;
};
/// From any version of either API. A value that is no quantity is left out.
std::vector<MetricValue> readMetricValues(const JsonValue &list);

} // namespace batchscope
