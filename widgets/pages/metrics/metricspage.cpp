#include "widgets/pages/metrics/metricspage.h"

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

/// What is scraped, and the levels that Batchscope records itself.
MetricIndex chartable(const Analysis &analysis)
{
    MetricIndex index = analysis.metrics;
    MetricInfo jobs{
        MetricType::Gauge, tr("Top-level jobs that exist"), {{u"managed"_s, {u"true"_s, u"false"_s}}}};
    for (const JobState state : allJobStates)
        jobs.labelValues[u"state"_s].insert(keyOf(state));
    for (const FrameworkRow &row : analysis.frameworks.rows)
        jobs.labelValues[u"resource"_s].insert(row.framework->resourceName());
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
      m_list(new TwoLineList),
      m_modeBox(makeComboBox(u"metricMode"_s, tr("Chart as"))),
      m_groupBox(makeComboBox(u"metricGroup"_s, tr("Group by"))),
      m_filterBox(makeComboBox(u"metricFilter"_s, tr("Add a filter"))),
      m_clearFilters(new QPushButton(tr("Clear filters"))),
      m_pin(new QPushButton(tr("Pin to Overview"))),
      m_card(new TimeCard(timeline, {.id = u"metric"_s, .title = tr("Metric")}))
{
    m_search->setPlaceholderText(tr("Search metrics"));
    m_search->setAccessibleName(tr("Search metrics"));
    m_list->setAccessibleName(tr("Metrics"));
    layOut();
    connectControls();
}

void MetricsPage::layOut()
{
    auto *controls = new QHBoxLayout;
    controls->setSpacing(8);
    for (QWidget *control :
         std::initializer_list<QWidget *>{m_modeBox, m_groupBox, m_filterBox, m_clearFilters}) {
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
    grid->addLayout(controls, 0, 1);
    grid->addWidget(listCard, 1, 0);
    grid->addWidget(m_card, 1, 1);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 2);
}

void MetricsPage::connectControls()
{
    connect(m_search, &QLineEdit::textChanged, this, &MetricsPage::listMatches);
    connect(m_search, &QLineEdit::returnPressed, m_list, [this] { m_list->setCurrentRow(0); });
    connect(m_list, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0 && m_listed.value(row) != m_query.metric)
            choose(m_listed.value(row));
    });
    connect(m_modeBox, &QComboBox::activated, this, [this](int index) {
        m_query.mode = m_modes.at(index).mode;
        m_query.quantile = m_modes.at(index).quantile;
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
    connect(m_pin, &QPushButton::clicked, this, [this] { emit pinToggled(m_query); });
    connect(m_card, &FigureCard::exported, this, &Page::outcomeReady);
}

void MetricsPage::setAnalysis(const AnalysisPtr &analysis)
{
    m_pins = analysis ? analysis->pins : QList<SeriesQuery>();
    const MetricIndex before = std::exchange(m_index, analysis ? chartable(*analysis) : MetricIndex());
    if (!analysis || m_query.metric.isEmpty())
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

void MetricsPage::offerLabels()
{
    if (m_groupBox->view()->isVisible() || m_filterBox->view()->isVisible())
        return;
    m_groupBox->clear();
    m_filterBox->clear();
    m_filters.clear();
    m_groupBox->addItem(tr("Not grouped"));
    m_filterBox->addItem(tr("Add a filter"));
    const MetricInfo info = m_index.value(m_query.metric);
    for (const auto &[label, values] : info.labelValues.asKeyValueRange()) {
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
    m_card->setChart(chartOf(m_query));
    m_clearFilters->setVisible(!m_query.filter.isEmpty());
    m_pin->setText(m_pins.contains(m_query) ? tr("Unpin") : tr("Pin to Overview"));
}

} // namespace batchscope
