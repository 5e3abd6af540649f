#pragma once

#include "models/support/series.h"
#include "widgets/charts/figures/nodeview.h"
#include "widgets/charts/plot/amounts.h"

namespace batchscope {

/// A chart over time: what it asks for, and how it reads.
struct TimeChart {
    QString id;
    QString title;
    QString basis; ///< What it counts or measures, and from where.
    SeriesQuery query;
    AmountUnit unit = AmountUnit::Plain;
    bool followsNamespaceFilter = true;

    /// The query, narrowed to these namespaces if the chart follows the filter.
    SeriesQuery queryFor(const QStringList &namespaces) const;
    bool operator==(const TimeChart &) const = default;
};

/// What the Activity page's controls choose.
struct ActivityChoice {
    QString event = u"created"_s;
    QString groupBy = u"resource"_s;
    double quantile = 0.95;
};

/// Always the same number, in the page's order.
std::vector<TimeChart> activityCharts(const ActivityChoice &choice = {});

/// A line for each node pool.
TimeChart poolChart(Measure measure);
/// For any metric on the Metrics page, or pinned.
TimeChart chartOf(const SeriesQuery &query);

/// "82% of the range recorded", with the origin and any caveat.
QString describeRecording(const SeriesSet &set);

} // namespace batchscope
