#include "widgets/pages/activity/activitytotals.h"

#include "models/items/tables.h"
#include "models/metrics/observation.h"
#include "models/support/format.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/plainheader.h"
#include "widgets/kit/saving.h"

#include <QAbstractButton>
#include <QHeaderView>
#include <QTableWidget>
#include <QVBoxLayout>

namespace batchscope {
namespace {

constexpr int nameColumns = 2;

constexpr int podsColumn = nameColumns + 2 * std::tuple_size_v<ActivityRow::Counts>;
constexpr int shownColumns = podsColumn + 2;

bool isOperators(int column)
{
    return column >= nameColumns && column < podsColumn && column % 2 == 1;
}

/// Each of our counts stands back to back with the operator's.
Qt::Alignment alignmentOf(int column)
{
    return (column < nameColumns || isOperators(column) ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter;
}

void setCell(QTableWidget &table, int row, int column, const QString &text, const QColor &colour)
{
    if (!table.item(row, column))
        table.setItem(row, column, new QTableWidgetItem);
    QTableWidgetItem *item = table.item(row, column);
    item->setText(text);
    item->setForeground(colour);
    item->setTextAlignment(alignmentOf(column));
}

} // namespace

ActivityTotals::ActivityTotals(Timeline &timeline, EventsDialog::Fetch fetchEvents)
    : m_fetchEvents(std::move(fetchEvents)), m_subtitle(new ElidedLabel("muted")), m_table(new QTableWidget)
{
    setProperty("role", u"card"_s);
    m_subtitle->setObjectName(u"totalsSubtitle"_s);
    QStringList titles;
    for (const Column &column : activityTable({}).columns)
        titles.append(column.title);
    titles.resize(shownColumns);
    while (m_feeds.size() < activityQueries({}).size())
        connect(m_feeds.emplace_back(std::make_unique<SeriesFeed>(timeline, this)).get(),
                &SeriesFeed::changed, &m_fillSoon, qOverload<>(&QTimer::start));
    // The answers come together.
    m_fillSoon.setSingleShot(true);
    m_fillSoon.setInterval(30ms);
    m_fillSoon.callOnTimeout(this, &ActivityTotals::fill);

    m_table->setAccessibleName(tr("Job events"));
    m_table->setHorizontalHeader(new PlainHeader);
    m_table->setColumnCount(int(titles.size()));
    m_table->setHorizontalHeaderLabels(titles);
    for (int column = 0; column < m_table->columnCount(); ++column) {
        QTableWidgetItem *header = m_table->horizontalHeaderItem(column);
        header->setTextAlignment(alignmentOf(column));
        if (column >= podsColumn)
            header->setToolTip(tr("Those that the jobs created."));
        else if (isOperators(column))
            header->setToolTip(tr("What the operator's own counter says of the same event. It miscounts."));
        m_table->horizontalHeader()->setSectionResizeMode(column, column < nameColumns ? QHeaderView::Stretch
                                                                                       : QHeaderView::Fixed);
    }
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    connect(m_table, &QAbstractItemView::activated, this, &ActivityTotals::listEventsAt);
    m_table->setTabKeyNavigation(false);
    m_table->setShowGrid(false);
    m_table->horizontalHeader()->setResizeContentsPrecision(0);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() * 3 / 2);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 14, 6, 6);
    layout->setSpacing(4);
    for (QLabel *label : {makeLabel(tr("Job events"), "heading"), m_subtitle}) {
        auto *indented = new QHBoxLayout;
        indented->addSpacing(10);
        indented->addWidget(label, 1);
        if (label != m_subtitle)
            indented->addWidget(makeCsvButton(
                u"job-events"_s,
                [this] { return [rows = m_rows] { return Sheet::of(activityTable(rows)); }; },
                std::bind_front(&ActivityTotals::exported, this)));
        layout->addLayout(indented);
    }
    layout->addWidget(m_table);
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
    if (column < nameColumns || isOperators(column) || size_t(index.row()) >= m_rows.size())
        return;
    const ActivityRow &row = m_rows[size_t(index.row())];
    EventQuery query{u"jobs"_s, u"created"_s, row.resource, row.namespaceName, m_range};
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
    auto *dialog = new EventsDialog(query, *count, m_fetchEvents, this);
    connect(dialog, &EventsDialog::jobWanted, this,
            [this](const QString &job) { emit drilled({.text = job}); });
    connect(dialog, &EventsDialog::exported, this, &ActivityTotals::exported);
    dialog->open();
}

void ActivityTotals::fill()
{
    std::vector<std::shared_ptr<const SeriesSet>> answers;
    std::ranges::transform(m_feeds, std::back_inserter(answers), &SeriesFeed::data);
    m_rows = activityRows(m_context, answers);
    if (answers.front())
        m_range = answers.front()->grid.range;

    const Theme &theme = Theme::current();
    const Table table = activityTable(m_rows);
    m_table->setRowCount(int(m_rows.size()));
    for (int row = 0; row < m_table->rowCount(); ++row) {
        for (int column = 0; column < shownColumns; ++column) {
            const QString text = table.columns[size_t(column)].cell(size_t(row)).text;
            setCell(*m_table, row, column, text.isEmpty() ? tr("not reported") : text,
                    isOperators(column) ? theme.muted : theme.text);
        }
    }
    // Once, since a header that follows its contents measures every row for each cell that is set.
    for (int column = nameColumns; column < m_table->columnCount(); ++column)
        m_table->resizeColumnToContents(column);
    constexpr int mostRowsShown = 9;
    m_table->setVisible(!m_rows.empty());
    m_table->setFixedHeight(m_table->horizontalHeader()->sizeHint().height() + 4 +
                            m_table->verticalHeader()->defaultSectionSize() *
                                std::min(m_table->rowCount(), mostRowsShown));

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
    const QString recorded = tr("From the job objects: %1 · From operators' counters: %2")
                                 .arg(describeRecording(*ours), describeRecording(*theirs));
    m_subtitle->setText(m_rows.empty() ? tr("None recorded · %1").arg(recorded)
                                       : tr("%1 · Double-click a count for its jobs").arg(recorded));
}

} // namespace batchscope
