#pragma once

#include "models/support/series.h"

namespace batchscope {

/// Translates a SeriesQuery into PromQL. The queries mean the same to Prometheus, Thanos, Mimir,
/// VictoriaMetrics and the clouds' stores.

/// A label that carries the metric's name in place of `__name__`. Functions drop `__name__`, `or` ignores it,
/// and Google's service matches it only exactly.
constexpr auto nameLabel = "batchscope_name"_L1;
/// The expression's series, with `name` as their `nameLabel`.
QString namedAs(const QString &expression, const QString &name);
/// As in `max by (labels) (expression)`.
QString grouped(const QString &function, QStringList labels, const QString &expression);

/// Whether a Prometheus could answer the query. `serve` exposes only some of our own metrics, and the labels
/// that our scraper adds exist only in our history.
bool mayBeInPrometheus(const SeriesQuery &query);
bool isFromServe(const SeriesQuery &query);
/// The job event, such as "created", for a metric named by `metric::reportedByOperators`. Empty for any other
/// metric.
std::optional<QString> operatorEventOf(const QString &metric);

struct QueryFrame {
    Duration step = 1min;
    QStringList contexts; ///< The values of `context` that a `serve` may give this cluster.
    /// Labels to keep on the answer's series, besides those that the query groups by.
    QStringList keptLabels;
};

/// Returns PromQL that gives a bucket's increase or value when it is evaluated at the bucket's end. Label
/// values are quoted. Fails if a label's name is invalid.
Result<QString> toPromQl(const SeriesQuery &query, const QueryFrame &frame);

} // namespace batchscope
