#pragma once

#include "models/support/boards.h"
#include "models/support/series.h"
#include "widgets/charts/figures/nodeview.h"
#include "widgets/charts/plot/amounts.h"

namespace batchscope {

/// Defines a chart over time: its query, its texts and its unit.
struct TimeChart {
    QString id;
    QString title;
    QString basis; ///< What the chart counts or measures, and where that comes from.
    SeriesQuery query;
    AmountUnit unit = AmountUnit::Plain;
    bool followsNamespaceFilter = true;
    double toBaseUnit = 1; ///< Multiplies each value that is drawn.
    QString unitName;      ///< Written after each amount if `unit` is Plain.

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

/// The Activity page's charts, in the page's order. Their number is the same for every choice.
std::vector<TimeChart> activityCharts(const ActivityChoice &choice = {});

/// A line for each node pool.
TimeChart poolChart(Measure measure);
/// Every chart over time that `export` knows by name. A chart may be listed more than once.
std::vector<TimeChart> builtInTimeCharts();
/// The chart over time that a pin stands for, on the Metrics page or on a board. Empty if the pin names a
/// chart that is not among `builtInTimeCharts`.
std::optional<TimeChart> timeChartOf(const Pin &pin);
/// The names of the units whose amounts are scaled and formatted, such as "bytes". The name of any other unit
/// is only written after each amount.
QStringList scaledUnits();
/// "Mean", "Maximum" and so on.
QString labelOf(Aggregation aggregation);

/// "82% of the range recorded", with the origin and any caveat.
QString describeRecording(const SeriesSet &set);

} // namespace batchscope
