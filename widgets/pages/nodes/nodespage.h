#pragma once

#include "widgets/charts/figurecard.h"
#include "widgets/charts/figures/nodebarsfigure.h"
#include "widgets/charts/figures/nodeloadfigure.h"
#include "widgets/charts/figures/nodeview.h"
#include "widgets/charts/measurepicker.h"
#include "widgets/charts/timecard.h"
#include "widgets/charts/timeline.h"
#include "widgets/pages/nodes/nodedetailcard.h"
#include "widgets/pages/nodes/pluginspane.h"
#include "widgets/pages/nodes/rebalancepane.h"
#include "widgets/pages/tablepage.h"
class QComboBox;
class QStackedWidget;
class QToolButton;

namespace batchscope {

/// Shows a map of the nodes above their table. Beside the map are the charts of load, or the chosen node's
/// detail, or the scheduler's load-aware plugins. The rebalancing preview replaces the map and whatever is
/// beside it.
class NodesPage : public TablePage
{
    Q_OBJECT

public:
    NodesPage(Timeline &timeline, NodeDetailCard::Fetch fetchDetail, RebalancePane::Fetch fetchPreview);

    Drilldown::Page id() const override { return Drilldown::Page::Nodes; }
    QString title() const override { return tr("Nodes"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_6; }
    QString manualSection() const override { return u"nodes.md"_s; }
    bool showsPast() const override { return true; }
    std::optional<Portion> awaits() const override { return Portion::Nodes; }
    void setAnalysis(const AnalysisPtr &analysis) override;

signals:
    /// The operator has chosen a custom metric. `metric` is empty for none.
    void metricChosen(const QString &metric);

private:
    static Summary summarise(const NodeSurvey &survey);
    QWidget *makeControls();
    QWidget *makeCards();
    void offerLabels();
    void offerMetrics(QStringList metrics);
    QString chosenMetric() const;
    void showFigures();

    std::optional<NodeSurvey> m_survey; ///< Empty while no context is shown.
    QStringList m_labels;
    NodeView m_view;
    /// Chooses what the charts measure. The map can be coloured by a custom metric instead.
    MeasurePicker *m_measure;
    QStringList m_offeredLabels; ///< The labels that `m_groupBox` has entries for.
    QStringList m_metrics;       ///< The metric of each entry of `m_metricBox` after the first.

    FigureCard *m_mapCard;
    FigureCard *m_barsCard;
    TimeCard *m_overTime;
    NodeDetailCard *m_detail;
    RebalancePane *m_rebalance;
    PluginsPane *m_plugins;
    QStackedWidget *m_beside;
    QWidget *m_cards = nullptr;
    QComboBox *m_groupBox;
    QComboBox *m_metricBox;
    QToolButton *m_colourByMetric;
    QToolButton *m_previewButton;
    QToolButton *m_pluginsButton;
};

} // namespace batchscope
