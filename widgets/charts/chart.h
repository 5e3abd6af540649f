#pragma once

#include "models/analysis/analysis.h"
#include "models/fleet/adoption.h"
#include "models/fleet/fleet.h"
#include "models/history/failurereport.h"
#include "models/history/usage.h"
#include "models/nodes/rebalance.h"
#include "models/support/series.h"
#include "widgets/charts/figures/figure.h"

#include <QFuture>

namespace batchscope {

struct TimeChart;

/// Gives charts their data. The window and the command line each have a source. If data is not available, a
/// pointer is null or a future is cancelled, and the source tells the operator why.
class ChartSource
{
public:
    virtual ~ChartSource() = default;

    /// `cluster` and `fleet` come from history if the operator has chosen a past time.
    virtual AnalysisPtr cluster() = 0;
    virtual FleetPtr fleet() = 0;
    /// The scope for the cluster's charts over time. Empty if the cluster is not available.
    virtual std::optional<Scope> scope()
    {
        return cluster() ? std::optional(cluster()->scope()) : std::nullopt;
    }
    /// The cluster's series, over the range that the operator chose.
    virtual QFuture<SeriesSet> series(const SeriesQuery &query) = 0;
    virtual QFuture<Rebalance> rebalance() = 0;
    virtual QFuture<UsagePtr> usage(UsageGrouping by) = 0;
    virtual QFuture<AdoptionPtr> adoption() = 0;
    virtual QFuture<FailureReportPtr> failures() = 0;
};

/// A chart that can be exported by its name.
struct Chart {
    enum class Subject {
        Cluster,
        ClusterOverTime, ///< The chart needs the cluster's history as well.
        Fleet,
        Period, ///< What the history of one cluster or several says of a period.
    };

    QString id; ///< The chart's name for `export`, which also names its file.
    Subject subject = Subject::Cluster;
    /// The result is cancelled if the source cannot give the data.
    std::function<QFuture<FigurePtr>(ChartSource &)> load;
    QString title;
    /// Whether the chart, or a part of it, can show only the present, because history lacks the data for it.
    bool showsPresent = false;
    /// A command forecasts starts only for a chart that shows them, since that takes time.
    bool showsForecasts = false;

    bool spansClusters() const { return subject == Subject::Fleet || subject == Subject::Period; }
};

/// Every built-in chart that `export` and the window's "Save all charts" know.
std::vector<Chart> allCharts();
Chart chartOverTime(const TimeChart &chart);

/// The chart that a pin stands for. If the source cannot give the chart's data, the loaded figure says so.
Chart chartOfPin(const Pin &pin);
/// The whole board as one picture.
Chart chartOfBoard(const Board &board);
/// A chart for each pin of the board. Its id is made from the pin's number and title.
std::vector<Chart> chartsOfPins(const Board &board);
/// A chart for each pin of each board, for saving all charts. `withWholeBoards` adds a chart of each board as
/// a whole. No two charts have the same id.
std::vector<Chart> chartsOfBoards(const QList<Board> &boards, bool withWholeBoards);
/// Whether a board can show the pin. A board shows one context, so the fleet's charts cannot be pinned.
bool canBePinned(const Pin &pin);

} // namespace batchscope
