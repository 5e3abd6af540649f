#pragma once

#include "models/support/boards.h"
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
    double toBaseUnit = 1; ///< Multiplies each value that is drawn.
    QString unitName;      ///< Follows an amount whose unit is plain.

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
/// Every chart over time that `export` knows by name. One may come twice.
std::vector<TimeChart> builtInTimeCharts();
/// For any metric or query, on the Metrics page or on a board. Nothing for a built-in chart that is not over
/// time.
std::optional<TimeChart> timeChartOf(const Pin &pin);
/// The units that are drawn in a way of their own. Any other is only written after each amount.
QStringList scaledUnits();
/// "Mean", "Maximum" and so on.
QString labelOf(Aggregation aggregation);

/// "82% of the range recorded", with the origin and any caveat.
QString describeRecording(const SeriesSet &set);

} // namespace batchscope
