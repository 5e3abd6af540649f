#pragma once

#include "models/nodes/rebalance.h"
#include "widgets/charts/figurecard.h"
#include "widgets/charts/figures/rebalancefigure.h"
#include "widgets/kit/asked.h"
#include "widgets/kit/rowsview.h"
class QLabel;

namespace batchscope {

/// Shows the rebalancing preview beside the list of its moves. The pane asks for a preview only while it has
/// a scope.
class RebalancePane : public QWidget
{
    Q_OBJECT

public:
    using Fetch = std::function<QFuture<Rebalance>()>;

    explicit RebalancePane(Fetch fetch);

    /// A change of thresholds drops the preview at once, because the preview was made for the old thresholds.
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
