#pragma once

#include "widgets/charts/figures/nodeview.h"
#include "widgets/pages/page.h"

class QGridLayout;
class QLabel;
class QMenu;
class QToolButton;

namespace batchscope {

class FigureCard;
class HeadlineStrip;

class TwoLineList;

class OverviewPage : public Page
{
    Q_OBJECT

public:
    OverviewPage();

    QString title() const override { return tr("Overview"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_1; }
    bool followsTimeRange() const override { return false; }
    void setAnalysis(const AnalysisPtr &analysis) override;

signals:
    void snoozeWanted(const QStringList &findings, batchscope::Duration length);
    void wakeWanted();

private:
    void showNodeLoad();
    void showAttention(const Analysis &analysis);
    QWidget *makeAttentionCard();

    void offerSnooze(QPoint position);
    void addSnoozeActions(QMenu &menu, const QStringList &findings);

    QGridLayout *m_grid;

    HeadlineStrip *m_headlines;
    FigureCard *m_jobsCard;
    FigureCard *m_integrationsCard;
    FigureCard *m_nodeLoadCard;
    std::optional<NodeSurvey> m_survey; ///< Empty while no context is shown.
    NodeView m_nodeView;
    TwoLineList *m_attentionList;
    QLabel *m_allWell;
    QToolButton *m_wake;
    QToolButton *m_snooze;
    std::vector<AttentionItem> m_attention;
};

} // namespace batchscope
