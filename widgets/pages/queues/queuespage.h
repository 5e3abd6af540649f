#pragma once

#include "widgets/kit/asked.h"
#include "widgets/pages/tablepage.h"

class QStackedWidget;

namespace batchscope {

class FigureCard;
class QueueDetailCard;

/// Lists the queues, the most starved first. Above the table are their totals, or the chosen queue's detail.
class QueuesPage : public TablePage
{
    Q_OBJECT

public:
    QueuesPage();

    Drilldown::Page id() const override { return Drilldown::Page::Queues; }
    QString title() const override { return tr("Queues"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_5; }
    QString manualSection() const override { return u"queues.md#queues"_s; }
    bool showsPast() const override { return true; }
    std::optional<Portion> awaits() const override { return Portion::Queues; }
    void setAnalysis(const AnalysisPtr &analysis) override;

private:
    enum class Totals { Cohorts, Chart, Flavors, Jobs };

    void applyFilter() override;
    QWidget *makeTotals();
    void showTotals();
    const QueueRow *chosenQueue() const;
    bool knowsMembers() const;
    void askForMembers();
    void showMembers();
    void showChosenQueue();

    std::optional<Provenance> m_from; ///< Empty while no context is shown.
    Listing<QueueRow> m_queues;
    QueueMembers m_members;
    /// The jobs of the chosen queue. If no queue is chosen, the jobs of all queues while their table is
    /// shown.
    Asked<SharedRows<QueueMember>> m_listedMembers;
    bool m_areMembersNewer = false; ///< Whether `m_members` has changed since `m_listedMembers` last asked.
    Totals m_shown = Totals::Cohorts;
    RowsView *m_cohorts;
    FigureCard *m_chart;
    RowsView *m_flavors;
    RowsView *m_jobs;
    QStackedWidget *m_totals;
    QWidget *m_totalsPane = nullptr;
    QueueDetailCard *m_detail;
};

} // namespace batchscope
