#include "widgets/pages/activity/activitytotals.h"

#include "models/items/tables.h"
#include "models/metrics/observation.h"
#include "models/support/format.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/saving.h"

#include <QAbstractButton>
#include <QToolButton>
#include <QVBoxLayout>

namespace batchscope {
namespace {

constexpr int nameColumns = 2;

constexpr int podsColumn = nameColumns + 2 * std::tuple_size_v<ActivityRow::Counts>;
constexpr int contextColumn = podsColumn + 2;

bool isOperators(int column)
{
    return column >= nameColumns && column < podsColumn && column % 2 == 1;
}

} // namespace

ActivityTotals::ActivityTotals(Timeline &timeline, EventsDialog::Fetch fetchEvents)
    : m_fetchEvents(std::move(fetchEvents)),
      m_subtitle(new ElidedLabel("muted")),
      m_withOperators(makeToolButton(tr("Compare with operators' counters"))),
      m_table(new RowsView(u"activity"_s, activityTable({}), 1))
{
    setProperty("role", u"card"_s);
    m_subtitle->setObjectName(u"totalsSubtitle"_s);

    while (m_feeds.size() < activityQueries({}).size())
        connect(m_feeds.emplace_back(std::make_unique<SeriesFeed>(timeline, this)).get(),
                &SeriesFeed::changed, &m_fillSoon, qOverload<>(&QTimer::start));
    // The answers usually arrive close together, so wait briefly and fill the table once.
    m_fillSoon.setSingleShot(true);
    m_fillSoon.setInterval(30ms);
    m_fillSoon.callOnTimeout(this, &ActivityTotals::fill);

    m_table->setAccessibleName(tr("Job events"));
    m_table->setSelectionBehavior(QAbstractItemView::SelectItems);
    m_table->columns().setApplies(contextColumn, false);
    connect(m_table, &QAbstractItemView::activated, this, &ActivityTotals::listEventsAt);
    m_withOperators->setCheckable(true);
    connect(m_withOperators, &QToolButton::clicked, this, &ActivityTotals::fill);

    QWidget *csv = makeCsvButton(
        u"job-events"_s, [this] { return [rows = m_rows] { return Sheet::of(activityTable(rows)); }; },
        std::bind_front(&ActivityTotals::exported, this));
    QWidget *header = makeRow({makeLabel(tr("Job events"), "heading"), nullptr, m_withOperators, csv});
    header->layout()->setContentsMargins(10, 0, 6, 0);
    m_subtitle->setContentsMargins(10, 0, 0, 0);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 9, 6, 6);
    layout->setSpacing(0);
    for (QWidget *widget : std::initializer_list<QWidget *>{header, m_subtitle, m_table})
        layout->addWidget(widget);
}

void ActivityTotals::setScope(const std::optional<Scope> &scope)
{
    if (scope)
        m_context = scope->context;
    for (size_t i = 0; const SeriesQuery &query : activityQueries(scope ? scope->namespaces : QStringList()))
        m_feeds[i++]->setQuery(scope ? std::optional(query) : std::nullopt);
}

void ActivityTotals::listEventsAt(const QModelIndex &index)
{
    const int column = index.column();
    const auto found = std::ranges::find(m_rows, m_table->rows().key(index.row()), &ActivityRow::key);
    if (column < nameColumns || isOperators(column) || found == m_rows.end())
        return;
    const ActivityRow &row = *found;
    EventQuery query{u"jobs"_s, u"created"_s, row.resource, row.namespaceName};
    std::optional<qint64> count;
    if (column < podsColumn) {
        const int event = (column - nameColumns) / 2;
        query.event = jobEventNames().at(event);
        count = row.jobs.at(size_t(event));
    } else {
        query.objects = column == podsColumn ? u"pods"_s : u"services"_s;
        count = column == podsColumn ? row.podsCreated : row.servicesCreated;
    }
    if (!(count > 0))
        return;
    query.range = m_ranges.value(metric::counting(query.objects, query.event));
    auto *dialog = new EventsDialog(query, *count, m_fetchEvents, this);

    connect(dialog, &EventsDialog::exported, this, &ActivityTotals::exported);
    dialog->open();
}

void ActivityTotals::fill()
{
    std::vector<std::shared_ptr<const SeriesSet>> answers;
    std::ranges::transform(m_feeds, std::back_inserter(answers), &SeriesFeed::data);
    m_rows = activityRows(m_context, answers);
    for (size_t i = 0; const SeriesQuery &query : activityQueries({})) {
        if (const std::shared_ptr<const SeriesSet> &answer = answers[i++])
            m_ranges.insert(query.metric, answer->grid.range);
    }

    const bool anyReports =
        std::ranges::any_of(m_rows, [](const ActivityRow &row) { return row.byOperator.has_value(); });
    m_withOperators->setVisible(anyReports);
    for (int column = nameColumns; column < podsColumn; ++column)
        m_table->columns().setApplies(column,
                                      !isOperators(column) || (anyReports && m_withOperators->isChecked()));
    m_table->rows().setTable(activityTable(m_rows));
    constexpr int mostRowsShown = 6;
    m_table->setVisible(!m_rows.empty());
    m_table->setFixedHeight(m_table->heightFor(std::min(int(m_rows.size()), mostRowsShown)));

    showSubtitle();
}

void ActivityTotals::showSubtitle()
{
    const std::shared_ptr<const SeriesSet> &ours = m_feeds.front()->data();
    const std::shared_ptr<const SeriesSet> &theirs = m_feeds.at(size_t(jobEventNames().size()))->data();
    if (!ours || !theirs) {
        m_subtitle->setText(tr("Loading…"));
        return;
    }
    QString recorded = tr("From the job objects: %1").arg(describeRecording(*ours));
    if (m_withOperators->isChecked() || theirs->problem)
        recorded = tr("%1 · From operators' counters: %2").arg(recorded, describeRecording(*theirs));
    m_subtitle->setText(m_rows.empty() ? tr("None recorded · %1").arg(recorded)
                                       : tr("%1 · Double-click a count for its jobs").arg(recorded));
}

} // namespace batchscope
