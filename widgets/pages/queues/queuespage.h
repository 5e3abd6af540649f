#pragma once

#include "widgets/charts/figures/queuesfigure.h"
#include "widgets/pages/tablepage.h"

namespace batchscope {

class FigureCard;

/// Quota by queue and by flavor, above the jobs that hold it and wait for it.
class QueuesPage : public TablePage
{
    Q_OBJECT

public:
    QueuesPage();

    QString title() const override { return tr("Queues"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_5; }
    bool followsTimeRange() const override { return false; }
    void setAnalysis(const AnalysisPtr &analysis) override;

private:
    void showChart();

    std::optional<Provenance> m_from; ///< Empty while no context is shown.
    Listing<QueueRow> m_queues;
    QueuesFigure::Resources m_resources = QueuesFigure::Resources::Gpus;
    FigureCard *m_card;
    QWidget *m_scrolling;
    RowsView *m_flavors;
    QWidget *m_flavorsCard;
};

} // namespace batchscope
