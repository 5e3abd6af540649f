#pragma once

#include "models/analysis/analysis.h"
#include "models/fleet/fleet.h"
#include "models/history/usage.h"
#include "models/nodes/rebalance.h"
#include "models/support/series.h"
#include "widgets/charts/figures/figure.h"

#include <QFuture>

namespace batchscope {

/// Gives charts their data. The window and the command line each have one. What cannot be had is null or
/// cancelled, and the source tells the operator why.
class ChartSource
{
public:
    virtual ~ChartSource() = default;

    virtual AnalysisPtr cluster() = 0;
    virtual FleetPtr fleet() = 0;
    /// Of the cluster, over the range that the operator chose.
    virtual QFuture<SeriesSet> series(const SeriesQuery &query) = 0;
    virtual QFuture<Rebalance> rebalance() = 0;
    virtual QFuture<UsagePtr> usage(UsageGrouping by) = 0;
};

/// A chart that can be exported by its name.
struct Chart {
    enum class Subject {
        Cluster,
        ClusterOverTime, ///< It needs the cluster's history as well.
        Fleet,
        Usage,
    };

    QString id; ///< As its figure has it.
    Subject subject = Subject::Cluster;
    /// The result is cancelled if the source cannot give the data.
    std::function<QFuture<FigurePtr>(ChartSource &)> load;

    bool spansClusters() const { return subject == Subject::Fleet || subject == Subject::Usage; }
};

/// Every chart that `export` and the window's "Save all charts" know.
std::vector<Chart> allCharts();

} // namespace batchscope
