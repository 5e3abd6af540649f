#pragma once

#include "models/nodes/rebalance.h"
#include "widgets/charts/figurecard.h"
#include "widgets/charts/figures/rebalancefigure.h"
#include "widgets/kit/asked.h"
#include "widgets/kit/rowsview.h"
class QLabel;

namespace batchscope {

/// The rebalancing preview beside the list of its moves. It asks for one only while it has a scope.
class RebalancePane : public QWidget
{
    Q_OBJECT

public:
    using Fetch = std::function<QFuture<Rebalance>()>;

    explicit RebalancePane(Fetch fetch);

    /// New thresholds drop the preview at once, since it was made for the old ones.
    void setScope(const std::optional<Scope> &scope, const LoadThresholds &thresholds);
    FigureCard &card() const { return *m_card; }

private:
    void showFigure();
    void showPreview();

    Fetch m_fetch;
    std::optional<Scope> m_scope;
    FigureCard *m_card;
    QLabel *m_heading;
    RowsView *m_moves;
    Asked<Rebalance> m_preview;
};

} // namespace batchscope
