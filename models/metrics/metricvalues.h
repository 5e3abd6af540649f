#pragma once

#include "models/api/request.h"
#include "models/support/json.h"
#include "models/support/series.h"

namespace batchscope {

/// A metric of custom.metrics.k8s.io or external.metrics.k8s.io.
struct ApiMetric {
    QString name; ///< As discovery lists it: "nodes/load", "pods/queue_length", or bare if it is external.
    QString basePath; ///< The API path of the group version that serves the metric.
    bool namespaced = true;

    QString resource() const { return name.contains(u'/') ? name.section(u'/', 0, 0) : QString(); }
    /// Its name on the Metrics page and in history: "custom:nodes/load", "external:lag".
    QString chartName() const;
    /// The request for the metric's values for all objects of its kind. `inNamespace` is ignored if the
    /// metric is not namespaced.
    ApiRequest request(const QString &inNamespace) const;
};

/// Reads the metrics that a group version's discovery document lists.
std::vector<ApiMetric> readOfferedMetrics(const JsonValue &resourceList, const QString &basePath);

struct MetricValue {
    Labels labels; ///< `namespace` and `name` of the object, or an external metric's own.
    double value = 0;
};
/// Reads a list of values from any version of the custom or external metrics API. A value that is not a
/// quantity is left out.
std::vector<MetricValue> readMetricValues(const JsonValue &list);

} // namespace batchscope
