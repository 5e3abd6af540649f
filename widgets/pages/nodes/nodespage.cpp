#include "widgets/pages/nodes/nodespage.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/charts/rangebox.h"
#include "widgets/kit/controls.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QItemSelectionModel>
#include <QStackedWidget>
#include <QToolButton>

#include <algorithm>

namespace batchscope {

namespace {

constexpr int namedGroupings = int(NodeView::Grouping::Label);

QToolButton *makeToggle(const QString &text)
{
    QToolButton *button = makeToolButton(text);
    button->setCheckable(true);
    return button;
}

} // namespace

NodesPage::NodesPage(Timeline &timeline, NodeDetailCard::Fetch fetchDetail, RebalancePane::Fetch fetchPreview)
    : TablePage(u"nodesPage"_s, nodesPageTable({}, {}), tr("Filter by name, label=value or is:hot")),
      m_measure(new MeasurePicker),
      m_mapCard(new FigureCard(NodeLoadFigure(NodeSurvey()))),
      m_barsCard(new FigureCard(NodeBarsFigure(NodeSurvey()))),
      m_overTime(new TimeCard(timeline, poolChart(Measure::Cpu))),
      m_detail(new NodeDetailCard(std::move(fetchDetail))),
      m_rebalance(new RebalancePane(std::move(fetchPreview))),
      m_plugins(new PluginsPane),
      m_beside(new QStackedWidget),
      m_groupBox(makeComboBox(u"nodeGrouping"_s, tr("Group by"))),
      m_metricBox(makeComboBox(u"nodeMetric"_s, tr("Custom metric"))),
      m_colourByMetric(makeToggle(tr("Colour by it"))),
      m_previewButton(makeToggle(tr("Rebalancing preview"))),
      m_pluginsButton(makeToggle({}))
{
    view().setAccessibleName(tr("Nodes"));
    view().sortByColumn(0, Qt::AscendingOrder);
    // Move Health forward on screen only. The table has it late, so that the other columns keep their
    // positions in exported files.
    view().horizontalHeader()->moveSection(view().columnWithKey(u"Health"_s),
                                           view().columnWithKey(u"Status"_s) + 1);
    addPane(m_cards = makeCards());
    addPane(m_rebalance);
    // The time range applies to this chart alone, so its box goes into the chart's card.
    m_overTime->addBelowTitle(makeRangeBox(timeline));
    addAbove(makeControls());
    for (const FigureCard *card :
         {m_mapCard, m_barsCard, static_cast<FigureCard *>(m_overTime), &m_rebalance->card()}) {
        adopt(*card);
    }
    connect(view().selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (view().selectionModel()->hasSelection()) {
            m_previewButton->setChecked(false);
            m_pluginsButton->setChecked(false);
        }
        showFigures();
    });
    connect(m_detail, &DetailCard::closeWanted, this, [this] { view().choose({}); });
    offerLabels();
    offerMetrics({});
}

QWidget *NodesPage::makeControls()
{
    connect(m_measure, &MeasurePicker::chosen, this, [this] {
        m_colourByMetric->setChecked(false);
        showFigures();
    });

    connect(m_groupBox, &QComboBox::activated, this, [this](int index) {
        m_view.grouping = NodeView::Grouping(std::min(index, namedGroupings));
        m_view.label = m_groupBox->itemData(index).toString();
        showFigures();
    });
    connect(m_metricBox, &QComboBox::activated, this, [this](int index) {
        m_colourByMetric->setChecked(index > 0);
        emit metricChosen(m_metrics.value(index - 1));
    });
    connect(m_colourByMetric, &QToolButton::clicked, this, &NodesPage::showFigures);
    m_pluginsButton->setAccessibleName(tr("The scheduler's load-aware plugins"));
    for (const auto &[button, other] :
         {std::pair(m_previewButton, m_pluginsButton), {m_pluginsButton, m_previewButton}})
        connect(button, &QToolButton::clicked, this, [this, other = other] {
            other->setChecked(false);
            showFigures();
        });
    return makeRow(
        {m_measure, m_groupBox, m_metricBox, m_colourByMetric, nullptr, m_pluginsButton, m_previewButton});
}

QWidget *NodesPage::makeCards()
{
    auto *charts = new QWidget;
    auto *inCharts = new QHBoxLayout(charts);
    inCharts->setContentsMargins({});
    inCharts->setSpacing(12);
    m_overTime->setMinimumHeight(0);
    inCharts->addWidget(m_barsCard, 1);
    inCharts->addWidget(m_overTime, 1);
    for (QWidget *pane : std::initializer_list<QWidget *>{charts, m_detail, m_plugins})
        m_beside->addWidget(pane);

    auto *row = new QWidget;

    auto *layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(12);
    layout->addWidget(m_mapCard, 1);
    layout->addWidget(m_beside, 2);
    return row;
}

void NodesPage::setAnalysis(const AnalysisPtr &analysis)
{
    if (analysis) {
        m_survey = analysis->nodeSurvey();
        m_labels = analysis->nodeLabels;
        m_measure->suit(analysis->nodeTotals);
        showRows(nodesPageTable(*analysis, analysis->nodes.rows), summarise(*m_survey));
    } else {
        m_survey.reset();
        m_labels.clear();
        clearRows();
        m_previewButton->setChecked(false);
    }
    if (m_labels != m_offeredLabels)
        offerLabels();
    offerMetrics(analysis ? analysis->metrics.keys() : QStringList());
    showFigures();
}

void NodesPage::offerLabels()
{
    if (m_groupBox->view()->isVisible())
        return;
    m_offeredLabels = m_labels;
    m_groupBox->clear();
    m_groupBox->addItems({tr("By pool"), tr("By zone"), tr("By GPU model")});
    // Keep the chosen label while there are no nodes, because the label may still exist once they load.
    const bool keepsChoice =
        (!m_survey || m_survey->nodes.rows.empty()) && m_view.grouping == NodeView::Grouping::Label;
    const QStringList labels = keepsChoice ? QStringList{m_view.label} : m_labels;
    for (const QString &key : labels)
        m_groupBox->addItem(tr("By %1").arg(plainLine(key, 80)), key);
    if (m_view.grouping == NodeView::Grouping::Label && !labels.contains(m_view.label))
        m_view.grouping = NodeView::Grouping::Pool;
    m_groupBox->setCurrentIndex(m_view.grouping == NodeView::Grouping::Label
                                    ? m_groupBox->findData(m_view.label)
                                    : int(m_view.grouping));
    widenPopup(*m_groupBox);
}

QString NodesPage::chosenMetric() const
{
    return m_survey ? m_survey->from.settings.nodeMetric : QString();
}

void NodesPage::offerMetrics(QStringList metrics)
{
    const QString chosen = chosenMetric();
    metrics.removeIf([](const QString &name) { return !name.startsWith(u"custom:nodes/"); });
    if (!chosen.isEmpty() && !metrics.contains(chosen))
        metrics.append(chosen);
    if (!m_metricBox->view()->isVisible()) {
        if (m_metrics != metrics) {
            m_metrics = metrics;
            m_metricBox->clear();
            m_metricBox->addItem(tr("No custom metric"));
            for (const QString &name : std::as_const(metrics))
                m_metricBox->addItem(plainLine(name.section(u'/', 1), 80));
            widenPopup(*m_metricBox);
        }
        m_metricBox->setCurrentIndex(int(m_metrics.indexOf(chosen)) + 1);
    }
    m_metricBox->setVisible(!metrics.isEmpty());
    m_colourByMetric->setVisible(!chosen.isEmpty());
    const bool anyClosed = m_survey && std::ranges::any_of(m_survey->nodes.rows, &NodeRow::isClosed);
    view().columns().setApplies(view().columnWithKey(u"Metric"_s), !chosen.isEmpty());
    view().columns().setApplies(view().columnWithKey(u"Closed by"_s), anyClosed);
}

void NodesPage::showFigures()
{
    const std::optional<Scope> scope = m_survey ? std::optional(m_survey->from.scope()) : std::nullopt;
    m_view.measure = m_measure->measureOfLoad();
    m_barsCard->setFigure(m_survey ? std::make_shared<NodeBarsFigure>(*m_survey, m_view) : nullptr);
    m_view.measure =
        m_colourByMetric->isChecked() && !chosenMetric().isEmpty() ? Measure::Metric : m_measure->measure();
    m_mapCard->setFigure(m_survey ? std::make_shared<NodeLoadFigure>(*m_survey, m_view) : nullptr);
    m_overTime->setChart(poolChart(m_measure->measureOfLoad()));
    m_overTime->setScope(scope);

    const NodeRow *node =
        m_survey ? chosenAmong(m_survey->nodes.rows, [](const NodeRow &one) { return one.name.toUtf8(); })
                 : nullptr;
    const bool isPast = scope && scope->isPast;
    m_previewButton->setHidden(isPast);
    const bool previews = m_previewButton->isChecked() && !isPast;
    m_detail->setNode(previews ? nullptr : node, m_survey ? m_survey->from : Provenance());
    m_rebalance->setScope(previews ? scope : std::nullopt,
                          m_survey ? m_survey->thresholds : LoadThresholds());
    const QString plugins = m_survey ? PluginsPane::summaryOf(m_survey->thresholds.plugins) : QString();
    m_pluginsButton->setText(plugins);
    m_pluginsButton->setVisible(!plugins.isEmpty());
    const bool showsPlugins = !plugins.isEmpty() && m_pluginsButton->isChecked();
    if (showsPlugins)
        m_plugins->setSurvey(*m_survey);
    m_beside->setCurrentIndex(showsPlugins ? 2 : node ? 1 : 0);
    showPane(previews ? m_rebalance : m_cards);
}

TablePage::Summary NodesPage::summarise(const NodeSurvey &survey)
{
    const Source &nodes = survey.from.source(sources::nodes);
    QStringList parts{countOf(std::ssize(survey.nodes.rows), "node", "nodes"),
                      describeUsageSource(survey.from)};
    const auto judged =
        std::ranges::count_if(survey.nodes.rows, [](const NodeRow &node) { return node.load.has_value(); });
    const auto averaged =
        std::ranges::count_if(survey.nodes.rows, [](const NodeRow &node) { return node.load && node.mean; });
    if (survey.from.isPast)
        parts.append(judged > 0 ? tr("load by the %1").arg(survey.nodes.rows.front().loadBasis())
                                : tr("their load is not in history"));
    else if (judged > 0)
        parts.append(averaged == judged ? tr("load by the 10-minute mean")
                     : averaged == 0
                         ? tr("load by the latest sample")
                         : tr("load of %1 by the latest sample").arg(formatCount(judged - averaged)));
    if (judged > 0 && !survey.thresholds.scheduler.isEmpty())
        parts.append(tr("estimated, by %1's thresholds").arg(survey.thresholds.scheduler));
    return {survey.nodes.coverage == Coverage::None
                ? QString()
                : qualified(parts.join(u" · "_s), survey.nodes.coverage,
                            {&nodes, &survey.from.source(survey.from.usageSource)}),
            explainEmpty(nodes, tr("No nodes."))};
}

} // namespace batchscope
