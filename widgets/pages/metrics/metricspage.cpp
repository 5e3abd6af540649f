#include "widgets/pages/metrics/metricspage.h"

#include "models/metrics/metricnature.h"
#include "widgets/charts/rangebox.h"
#include "widgets/charts/timecard.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/rowsview.h"
#include "widgets/kit/twolinelist.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>

namespace batchscope {
namespace {

using Mode = SeriesQuery::Mode;

/// Returns the metrics that can be charted: the scraped metrics, and the gauges that Batchscope records
/// itself.
MetricIndex chartable(const Analysis &analysis)
{
    MetricIndex index = analysis.metrics;
    MetricInfo jobs{
        MetricType::Gauge, tr("Top-level jobs that exist"), {{u"managed"_s, {u"true"_s, u"false"_s}}}};
    for (const JobState state : allJobStates)
        jobs.labelValues[u"state"_s].insert(keyOf(state));
    for (const FrameworkRow &row : analysis.frameworks.rows)
        jobs.labelValues[u"resource"_s].insert(row.framework->resourceName);
    jobs.labelValues[u"job_namespace"_s] = {analysis.namespaces.begin(), analysis.namespaces.end()};
    index.insert(metric::jobs, jobs);

    MetricInfo nodes{MetricType::Gauge, tr("Recorded for each node")};
    for (const NodeRow &node : analysis.nodes.rows) {
        nodes.labelValues[u"node"_s].insert(node.name);
        nodes.labelValues[u"pool"_s].insert(node.pool);
    }
    index.insert(metric::nodeCpu, nodes);
    index.insert(metric::nodeMemory, nodes);
    index.insert(metric::nodeGpu, nodes);
    return index;
}

QList<std::pair<QString, SeriesQuery>> modesFor(MetricType type)
{
    if (type == MetricType::Gauge)
        return {{tr("Value"), {}}};
    QList<std::pair<QString, SeriesQuery>> counting{{tr("Rate per second"), {.mode = Mode::Rate}},
                                                    {tr("Increase"), {.mode = Mode::Increase}}};
    if (type == MetricType::Counter)
        return counting;
    return QList<std::pair<QString, SeriesQuery>>{{tr("Quantile: p95"), {{}, Mode::Quantile, 0.95}},
                                                  {tr("Quantile: p50"), {{}, Mode::Quantile, 0.5}},
                                                  {tr("Quantile: p99"), {{}, Mode::Quantile, 0.99}}} +
           counting;
}

} // namespace

MetricsPage::MetricsPage(Timeline &timeline)
    : m_search(new QLineEdit),
      m_expression(new QLineEdit),
      m_list(new TwoLineList),
      m_modeBox(makeComboBox(u"metricMode"_s, tr("Chart as"))),
      m_aggregationBox(makeComboBox(u"metricAggregation"_s, tr("Combine series as"))),
      m_groupBox(makeComboBox(u"metricGroup"_s, tr("Group by"))),
      m_filterBox(makeComboBox(u"metricFilter"_s, tr("Add a filter"))),
      m_clearFilters(new QPushButton(tr("Clear filters"))),
      m_pin(new QPushButton(tr("Pin to a board…"))),
      m_card(new TimeCard(timeline, {.id = u"metric"_s, .title = tr("Metric")}))
{
    m_search->setPlaceholderText(tr("Search metrics"));
    m_search->setAccessibleName(tr("Search metrics"));
    m_list->setAccessibleName(tr("Metrics"));
    m_expression->setObjectName(u"promql"_s);
    m_expression->setAccessibleName(tr("PromQL query"));
    m_expression->setPlaceholderText(
        tr("Or type a PromQL query for this context's Prometheus, and press Enter"));
    for (int how = 0; how < aggregationKeys().size(); ++how)
        m_aggregationBox->addItem(labelOf(Aggregation(how)));
    m_card->addControl(makeRangeBox(timeline));
    layOut();
    connectControls();
}

void MetricsPage::layOut()
{
    auto *controls = new QHBoxLayout;
    controls->setSpacing(8);
    for (QWidget *control : std::initializer_list<QWidget *>{m_modeBox, m_aggregationBox, m_groupBox,
                                                             m_filterBox, m_clearFilters}) {
        control->setMinimumWidth(fontMetrics().averageCharWidth() * 10);
        controls->addWidget(control);
    }
    controls->addStretch();
    controls->addWidget(m_pin);

    QFrame *listCard = makeCard();
    auto *inCard = new QVBoxLayout(listCard);
    inCard->setContentsMargins(6, 6, 6, 6);
    inCard->addWidget(m_list);

    auto *grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(12);
    grid->addWidget(m_search, 0, 0);
    grid->addWidget(listCard, 1, 0, 2, 1);
    grid->addWidget(m_expression, 0, 1);
    grid->addLayout(controls, 1, 1);
    grid->addWidget(m_card, 2, 1);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 2);
}

void MetricsPage::connectControls()
{
    connect(m_search, &QLineEdit::textChanged, this, &MetricsPage::listMatches);
    connect(m_search, &QLineEdit::returnPressed, m_list, [this] { m_list->setCurrentRow(0); });
    connect(m_list, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0 && row < m_listed.size() && m_listed[row] != m_query.metric)
            choose(m_listed.value(row));
    });
    connect(m_modeBox, &QComboBox::activated, this, [this](int index) {
        m_query.mode = m_modes.at(index).mode;
        m_query.quantile = m_modes.at(index).quantile;
        showQuery();
    });
    connect(m_expression, &QLineEdit::returnPressed, this, &MetricsPage::chooseExpression);
    connect(&m_card->feed(), &SeriesFeed::changed, this, &MetricsPage::noteLabelsOfAnswer);
    connect(m_aggregationBox, &QComboBox::activated, this, [this](int index) {
        m_query.aggregation = Aggregation(index);
        showQuery();
    });
    connect(m_groupBox, &QComboBox::activated, this, [this](int index) {
        m_query.groupBy = index == 0 ? QStringList() : QStringList{m_groupBox->itemData(index).toString()};
        showQuery();
    });
    connect(m_filterBox, &QComboBox::activated, this, [this](int index) {
        if (index > 0)
            m_query.filter.insert(m_filters.at(index - 1).first, m_filters.at(index - 1).second);
        m_filterBox->setCurrentIndex(0);
        showQuery();
    });
    connect(m_clearFilters, &QPushButton::clicked, this, [this] {
        m_query.filter.clear();
        showQuery();
    });
    connect(m_pin, &QPushButton::clicked, this, [this] { emit pinWanted({.query = m_query}); });
    adopt(*m_card);
}

void MetricsPage::setAnalysis(const AnalysisPtr &analysis)
{
    const MetricIndex before = std::exchange(m_index, analysis ? chartable(*analysis) : MetricIndex());
    if (!analysis || (m_query.metric.isEmpty() && m_query.expression.isEmpty()))
        choose(analysis ? QString(metric::jobs) : QString());
    else if (before.value(m_query.metric).labelValues != m_index.value(m_query.metric).labelValues)
        offerLabels();
    if (before.keys() != m_index.keys())
        listMatches();
    showQuery();
    m_card->setScope(scopeOf(analysis));
}

void MetricsPage::find()
{
    m_search->setFocus();
    m_search->selectAll();
}

void MetricsPage::listMatches()
{
    const QStringList words = m_search->text().split(u' ', Qt::SkipEmptyParts);
    std::vector<TwoLineList::Row> rows;
    m_listed.clear();
    for (const auto &[name, info] : std::as_const(m_index).asKeyValueRange()) {
        const QString searched = name + u' ' + info.help;
        if (!std::ranges::all_of(
                words, [&](const QString &word) { return searched.contains(word, Qt::CaseInsensitive); }))
            continue;
        const QString type = info.type == MetricType::Gauge     ? tr("Gauge")
                             : info.type == MetricType::Counter ? tr("Counter")
                                                                : tr("Histogram");
        rows.push_back({name, info.help.isEmpty() ? type : tr("%1 · %2").arg(type, info.help)});
        m_listed.append(name);
    }
    if (rows.empty() && !words.isEmpty())
        rows.push_back({tr("No metric matches"), tr("Sources shows what is scraped.")});
    const QSignalBlocker unchosen(m_list);
    m_list->setRows(rows);
    m_list->setCurrentRow(int(m_listed.indexOf(m_query.metric)));
}

void MetricsPage::choose(const QString &metric)
{
    const MetricType type = m_index.value(metric).type;
    m_modes.clear();
    m_modeBox->clear();
    for (const auto &[label, mode] : modesFor(type)) {
        m_modeBox->addItem(label);
        m_modes.append(mode);
    }
    m_query = m_modes.first();
    m_query.metric = metric;
    m_query.isHistogram = type == MetricType::Histogram;
    if (metric == metric::jobs)
        m_query.groupBy = QStringList{u"state"_s};
    offerLabels();
    showQuery();
}

void MetricsPage::chooseExpression()
{
    const QString expression = m_expression->text().trimmed();
    if (expression.isEmpty() || expression == m_query.expression)
        return;
    m_query = {.expression = expression};
    m_labelsOfExpression.clear();
    m_list->setCurrentRow(-1);
    offerLabels();
    showQuery();
}

void MetricsPage::noteLabelsOfAnswer()
{
    const std::shared_ptr<const SeriesSet> &answer = m_card->feed().data();
    if (m_query.expression.isEmpty() || !answer)
        return;
    const QMap<QString, QSet<QString>> before = m_labelsOfExpression;
    for (const Series &series : answer->series) {
        for (const auto &[label, value] : series.labels.asKeyValueRange())
            m_labelsOfExpression[label].insert(value);
    }
    if (before != m_labelsOfExpression)
        offerLabels();
}

QMap<QString, QSet<QString>> MetricsPage::labelValues() const
{
    return m_query.expression.isEmpty() ? m_index.value(m_query.metric).labelValues : m_labelsOfExpression;
}

void MetricsPage::offerLabels()
{
    if (m_groupBox->view()->isVisible() || m_filterBox->view()->isVisible())
        return;
    m_groupBox->clear();
    m_filterBox->clear();
    m_filters.clear();
    m_groupBox->addItem(tr("Not grouped"));
    m_filterBox->addItem(tr("Add a filter"));
    const QMap<QString, QSet<QString>> offered = labelValues();
    for (const auto &[label, values] : offered.asKeyValueRange()) {
        m_groupBox->addItem(tr("By %1").arg(plainLine(label, 60)), label);
        QStringList sorted = values.values();
        sorted.sort();
        for (const QString &value : std::as_const(sorted)) {
            m_filterBox->addItem(plainLine(label + u'=' + value, 120));
            m_filters.append({label, value});
        }
    }
    m_groupBox->setCurrentIndex(m_query.groupBy.isEmpty() ? 0
                                                          : m_groupBox->findData(m_query.groupBy.first()));
    widenPopup(*m_groupBox);
    widenPopup(*m_filterBox);
}

void MetricsPage::showQuery()
{
    m_card->setChart(*timeChartOf({.query = m_query}));
    const bool isOfValues = m_query.mode == Mode::Value;
    m_modeBox->setVisible(!isOfValues);
    m_aggregationBox->setVisible(isOfValues);
    if (!m_aggregationBox->view()->isVisible())
        m_aggregationBox->setCurrentIndex(int(aggregationOf(m_query)));
    m_clearFilters->setVisible(!m_query.filter.isEmpty());
}

} // namespace batchscope
