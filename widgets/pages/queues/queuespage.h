#pragma once

#include "widgets/pages/tablepage.h"

namespace batchscope {

class FigureCard;
class QueuesFigure;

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
    bool listsJobs() const override { return true; }

private:
    Summary summarise(const Analysis &analysis) const override;

    QueuesFigure *m_figure;
    FigureCard *m_card;
    QWidget *m_scrolling;
    RowsView *m_flavors;
    QWidget *m_flavorsCard;
};

} // namespace batchscope
