#include "widgets/pages/activity/activitytotals.h"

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

using Place = std::pair<QString, QString>; ///< Framework and namespace.

/// Each of our counts stands back to back with the operator's.
Qt::Alignment alignmentOf(int column)
{
    return (column < nameColumns || column % 2 == 1 ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter;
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

ActivityTotals::ActivityTotals(Timeline &timeline)
    : m_subtitle(new ElidedLabel("muted")), m_table(new QTableWidget)
{
    setProperty("role", u"card"_s);
    m_subtitle->setObjectName(u"totalsSubtitle"_s);
    QStringList titles{tr("Framework"), tr("Namespace")};
    for (const QString &event : jobEventNames())
        titles << capitalised(event) << tr("operator");
    for (qsizetype i = nameColumns; i < titles.size(); ++i)
        connect(m_feeds.emplace_back(std::make_unique<SeriesFeed>(timeline, this)).get(),
                &SeriesFeed::changed, &m_fillSoon, qOverload<>(&QTimer::start));
    // Ten answers come together.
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
        if (column >= nameColumns && column % 2 == 1)
            header->setToolTip(tr("What the operator's own counter says of the same event. It miscounts."));
        m_table->horizontalHeader()->setSectionResizeMode(column, column < nameColumns ? QHeaderView::Stretch
                                                                                       : QHeaderView::Fixed);
    }
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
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
                u"job-events"_s, [this] { return [sheet = m_sheet] { return sheet; }; },
                std::bind_front(&ActivityTotals::exported, this)));
        layout->addLayout(indented);
    }
    layout->addWidget(m_table);
}

void ActivityTotals::setScope(const std::optional<Scope> &scope)
{
    for (size_t i = 0; i < m_feeds.size(); ++i) {
        const QString &event = jobEventNames().at(qsizetype(i / 2));
        const SeriesQuery query{.metric = i % 2 == 0 ? metric::counting(u"jobs"_s, event)
                                                     : metric::reportedByOperators(event),
                                .mode = SeriesQuery::Mode::Increase,
                                .groupBy = {u"resource"_s, u"job_namespace"_s},
                                .namespaces = scope ? scope->namespaces : QStringList()};
        m_feeds[i]->setQuery(scope ? std::optional(query) : std::nullopt);
    }
}

void ActivityTotals::fill()
{
    std::map<Place, std::vector<double>> totals;
    for (size_t i = 0; i < m_feeds.size(); ++i) {
        if (!m_feeds[i]->data())
            continue;
        for (const Series &series : m_feeds[i]->data()->series) {
            const Place place{frameworkNameOf(series.labels[u"resource"_s]),
                              series.labels[u"job_namespace"_s]};
            totals.try_emplace(place, m_feeds.size()).first->second[i] = series.overall;
        }
    }
    std::vector<std::pair<Place, std::vector<double>>> rows(totals.begin(), totals.end());
    std::ranges::stable_sort(rows, std::greater(), [](const auto &row) { return row.second.front(); });

    const Theme &theme = Theme::current();
    m_table->setRowCount(int(rows.size()));
    m_sheet = {{{tr("Framework"), tr("Namespace")}}};
    for (const QString &event : jobEventNames())
        m_sheet.rows.front().insert(
            m_sheet.rows.front().end(),
            {capitalised(event), tr("%1, as the operator reports").arg(capitalised(event))});
    for (int row = 0; const auto &[place, counts] : rows) {
        setCell(*m_table, row, 0, plainLine(place.first), theme.text);
        setCell(*m_table, row, 1, place.second.isEmpty() ? tr("not reported") : plainLine(place.second),
                theme.text);
        m_sheet.rows.push_back({place.first, place.second});
        for (size_t i = 0; i < counts.size(); ++i) {
            const bool isOurs = i % 2 == 0;
            const std::shared_ptr<const SeriesSet> &data = m_feeds[i]->data();
            // An operator that reports nothing at all of this row may not run its kind.
            const bool applies = isOurs ? !place.second.isEmpty()
                                        : counts[1] + counts[3] + counts[5] + counts[7] + counts[9] > 0;
            const bool known = counts[i] > 0 || (applies && data && data->recordedShare() > 0);
            m_sheet.rows.back().push_back(known ? SortKey(double(qRound64(counts[i]))) : SortKey());
            setCell(*m_table, row, nameColumns + int(i),
                    known ? formatCount(qRound64(counts[i])) : unknownMark(),
                    isOurs ? theme.text : theme.muted);
        }
        ++row;
    }
    // Once, since a header that follows its contents measures every row for each cell that is set.
    for (int column = nameColumns; column < m_table->columnCount(); ++column)
        m_table->resizeColumnToContents(column);
    constexpr int mostRowsShown = 9;
    m_table->setVisible(!rows.empty());
    m_table->setFixedHeight(m_table->horizontalHeader()->sizeHint().height() + 4 +
                            m_table->verticalHeader()->defaultSectionSize() *
                                std::min(m_table->rowCount(), mostRowsShown));

    const std::shared_ptr<const SeriesSet> &ours = m_feeds[0]->data();
    const std::shared_ptr<const SeriesSet> &theirs = m_feeds[1]->data();
    if (!ours || !theirs) {
        m_subtitle->setText(tr("Loading…"));
        return;
    }
    const QString recorded = tr("From the job objects: %1 · From operators' counters: %2")
                                 .arg(describeRecording(*ours), describeRecording(*theirs));
    m_subtitle->setText(rows.empty() ? tr("None recorded · %1").arg(recorded) : recorded);
}

} // namespace batchscope
