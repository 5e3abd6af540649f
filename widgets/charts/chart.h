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

/// Gives charts their data. The window and the command line each have one. What cannot be had is null or
/// cancelled, and the source tells the operator why.
class ChartSource
{
public:
    virtual ~ChartSource() = default;

    /// These two are from history where the operator has chosen a past time.
    virtual AnalysisPtr cluster() = 0;
    virtual FleetPtr fleet() = 0;
    /// Of the cluster's charts over time.
    virtual std::optional<Scope> scope()
    {
        return cluster() ? std::optional(cluster()->scope()) : std::nullopt;
    }
    /// Of the cluster, over the range that the operator chose.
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
        ClusterOverTime, ///< It needs the cluster's history as well.
        Fleet,
        Period, ///< What the history of one cluster or several says of a period.
    };

    QString id; ///< Its name for `export`, and its file's.
    Subject subject = Subject::Cluster;
    /// The result is cancelled if the source cannot give the data.
    std::function<QFuture<FigurePtr>(ChartSource &)> load;
    QString title;
    /// Whether it is of the present, or has such a part, because history does not have what it needs.
    bool showsPresent = false;

    bool spansClusters() const { return subject == Subject::Fleet || subject == Subject::Period; }
};

/// Every built-in chart that `export` and the window's "Save all charts" know.
std::vector<Chart> allCharts();
Chart chartOverTime(const TimeChart &chart);

/// Where the source cannot give its data, its figure says so.
Chart chartOfPin(const Pin &pin);
/// The whole board as one picture.
Chart chartOfBoard(const Board &board);
/// A chart for each pin, named by its place and title.
std::vector<Chart> chartsOfPins(const Board &board);
/// Each board and each of its pins, for saving all charts. No two have one name.
std::vector<Chart> chartsOfBoards(const QList<Board> &boards, bool withWholeBoards);
/// Whether a board can show it. A board is of one context.
bool canBePinned(const Pin &pin);

} // namespace batchscope
