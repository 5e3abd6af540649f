#pragma once

#include "widgets/charts/figures/headlinesfigure.h"
#include "widgets/pages/page.h"

class QLabel;
class QMenu;
class QToolButton;

namespace batchscope {

class FigureCard;
class HeadlineStrip;
class LongestWaitsCard;
class MeasurePicker;
class Timeline;
class TwoLineList;

/// Shows at a glance whether all is well, with the headline figures, what needs attention, the longest waits,
/// and three charts.
class OverviewPage : public Page
{
    Q_OBJECT

public:
    /// The timeline gives the trends of the headline figures. Its length must be `recentTime`.
    explicit OverviewPage(Timeline &timeline);

    Drilldown::Page id() const override { return Drilldown::Page::Overview; }
    QString title() const override { return tr("Overview"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_1; }
    QString manualSection() const override { return u"window.md#the-overview"_s; }
    bool showsPast() const override { return true; }
    std::optional<Portion> awaits() const override { return Portion::Everything; }
    void setAnalysis(const AnalysisPtr &analysis) override { setAnalyses(analysis, analysis); }
    /// Draws the chart of node load from `ofNodes`, and everything else from `analysis`. Nodes load first, so
    /// `ofNodes` can be live while `analysis` is still a recorded moment.
    void setAnalyses(const AnalysisPtr &analysis, const AnalysisPtr &ofNodes);
    HeadlineTrends trends() const;

signals:
    void snoozeWanted(const QStringList &findings, batchscope::Duration length);
    void wakeWanted();

private:
    void showNodeLoad();
    void showAttention(const Analysis &analysis);
    QWidget *makeAttentionCard();

    void offerSnooze(QPoint position);
    void addSnoozeActions(QMenu &menu, const QStringList &findings);

    HeadlineStrip *m_headlines;
    FigureCard *m_jobsCard;
    FigureCard *m_integrationsCard;
    FigureCard *m_nodeLoadCard;
    std::optional<NodeSurvey> m_survey; ///< Empty while no context is shown.
    MeasurePicker *m_measure;
    LongestWaitsCard *m_longestWaits;
    TwoLineList *m_attentionList;
    QLabel *m_allWell;
    QToolButton *m_wake;
    QToolButton *m_snooze;
    std::vector<AttentionItem> m_attention;
};

} // namespace batchscope
