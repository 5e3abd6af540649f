#pragma once

#include "models/support/series.h"

namespace batchscope {

/// Asks a Prometheus-compatible server what a SeriesQuery asks of our own history. The queries mean the same
/// to Prometheus, Thanos, Mimir, VictoriaMetrics and the clouds' stores.

/// Stands in for `__name__`, which functions drop, `or` ignores, and Google's service matches only whole.
constexpr auto nameLabel = "batchscope_name"_L1;
/// The expression's series, with `name` as their `nameLabel`.
QString namedAs(const QString &expression, const QString &name);
/// As in `max by (labels) (expression)`.
QString grouped(const QString &function, QStringList labels, const QString &expression);

/// `serve` exposes only some of our own metrics, and the labels that our scraper adds are only ours.
bool mayBeInPrometheus(const SeriesQuery &query);
bool isFromServe(const SeriesQuery &query);
/// The job event that the metric counts by operators' own counters, if it does.
std::optional<QString> operatorEventOf(const QString &metric);

struct QueryFrame {
    Duration step = 1min;
    QStringList contexts;   ///< The values of `context` that a `serve` may give this cluster.
    QStringList keptLabels; ///< They stay on the answer's series, besides those that the query groups by.
};

/// Gives increases or values for each bucket, when evaluated at the bucket's end. Label values stay text; a
/// bad name is refused.
Result<QString> toPromQl(const SeriesQuery &query, const QueryFrame &frame);

} // namespace batchscope
