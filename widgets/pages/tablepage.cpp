#include "widgets/pages/tablepage.h"

#include "models/support/format.h"
#include "widgets/charts/figures/figure.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/detailcard.h"
#include "widgets/kit/saving.h"

#include <QAbstractButton>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>

namespace batchscope {

TablePage::TablePage(const QString &objectName, const Table &blank, const QString &filterHint, int nameColumn)
    : m_view(new RowsView(objectName.chopped(u"Page"_s.size()), blank, nameColumn)),
      m_search(new QLineEdit),
      m_count(new ElidedLabel("muted")),
      m_controls(new QHBoxLayout),
      m_layout(new QVBoxLayout(this)),
      m_splitter(new QSplitter(Qt::Vertical)),
      m_panes(new QStackedWidget),
      m_tableWithBar(new QWidget)
{
    setObjectName(objectName);
    m_count->setObjectName(u"count"_s);
    m_count->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_search->setPlaceholderText(filterHint);
    m_search->setAccessibleName(tr("Filter"));
    m_search->setObjectName(u"filter"_s);
    m_search->setClearButtonEnabled(true);
    m_search->findChild<QAbstractButton *>()->setAccessibleName(tr("Clear the filter"));
    m_search->setMaximumWidth(fontMetrics().averageCharWidth() * 52);
    connect(m_search, &QLineEdit::textChanged, this, &TablePage::applyFilter);
    connect(m_search, &QLineEdit::textEdited, m_view, &RowsView::stopAwaiting);
    connect(&m_view->rows(), &TableModel::aboutToRefresh, this,
            [this] { m_keyBeforeRefresh = m_view->chosenKey(); });
    connect(&m_view->rows(), &TableModel::refreshed, this, [this] {
        // If the selected row has left the table, wait for it, which makes the summary say that it is gone. A
        // row that the operator has just filtered away needs no such notice.
        if (!m_isRefiltered && !m_keyBeforeRefresh.isEmpty() && m_view->chosenKey().isEmpty() &&
            m_view->awaitedKey().isEmpty())
            m_view->choose(m_keyBeforeRefresh);
        m_isRefiltered &= !m_view->rows().isCurrent();
        updateSummary();
    });

    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, &TablePage::updateSummary,
            Qt::QueuedConnection);

    auto *bar = new QHBoxLayout;
    bar->setSpacing(8);
    bar->addWidget(m_search, 3);
    bar->addLayout(m_controls);
    bar->addWidget(m_count, 2);
    bar->addWidget(makeCsvButton(
        m_view->objectName(), [this] { return m_view->rows().sheet(); },
        std::bind_front(&Page::outcomeReady, this)));

    auto *lower = new QVBoxLayout(m_tableWithBar);
    lower->setContentsMargins({});
    lower->setSpacing(8);
    lower->addLayout(bar);
    lower->addWidget(makeTableCard(m_view), 1);

    new QShortcut(
        QKeySequence::Cancel, this, m_view, [this] { m_view->choose({}); }, Qt::WidgetWithChildrenShortcut);
    m_splitter->setHandleWidth(10);
    m_splitter->addWidget(m_panes);
    m_splitter->addWidget(m_tableWithBar);
    m_splitter->setCollapsible(1, false);
    m_panes->hide();
    m_layout->setContentsMargins({});
    m_layout->setSpacing(8);
    m_layout->addWidget(m_splitter, 1);
}

void TablePage::addPane(QWidget *pane)
{
    m_panes->addWidget(pane);
    m_panes->show();
}

void TablePage::connectDetail(const DetailCard &card, const std::function<void()> &showChosen)
{
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, showChosen);
    connect(&m_view->rows(), &TableModel::refreshed, this, showChosen);
    connect(&card, &DetailCard::closeWanted, this, [this] { m_view->choose({}); });
}

void TablePage::showPane(QWidget *pane)
{
    if (m_panes->currentWidget() == pane)
        return;
    m_panes->setCurrentWidget(pane);
    // Reopen the pane if the operator had collapsed it, and then asks for something that it shows.
    if (m_isDivided && m_splitter->sizes().first() == 0 && m_panes->currentIndex() > 0)
        m_splitter->setSizes({height(), height()});
}

void TablePage::showEvent(QShowEvent * /*event*/)
{
    if (std::exchange(m_isDivided, true))
        return;
    const int pane = std::min(m_splitter->height() * 12 / 25, fontMetrics().height() * 24);
    m_splitter->setSizes({pane, m_splitter->height() - pane});
}

Drilldown TablePage::place() const
{
    return {.page = id(),
            .text = m_search->text(),
            .key = m_view->awaitedKey().isEmpty() ? m_view->chosenKey() : m_view->awaitedKey()};
}

void TablePage::showRows(Table table, Summary summary)
{
    m_summary = std::move(summary);
    m_rowCount = table.rowCount;
    m_view->rows().setTable(std::move(table));
}

void TablePage::clearRows()
{
    m_summary = {};
    m_rowCount = 0;
    m_view->rows().clear();
    narrowTo({});
}

void TablePage::narrowTo(const Drilldown &drilldown)
{
    m_search->setText(drilldown.text);
    m_search->setCursorPosition(0);
    m_view->scrollToTop();
    m_view->choose(drilldown.key);
    if (!drilldown.key.isEmpty() && isVisible())
        m_view->setFocus();
    updateSummary();
}

void TablePage::find()
{
    m_search->setFocus();
    m_search->selectAll();
}

RowFilter TablePage::filter() const
{
    return {m_search->text().split(u' ', Qt::SkipEmptyParts)};
}

void TablePage::applyFilter()
{
    m_isRefiltered = true;
    m_view->rows().setFilter(filter());
}

void TablePage::addControl(QWidget *control)
{
    m_controls->addWidget(control);
}

void TablePage::addAbove(QWidget *widget)
{
    m_layout->insertWidget(0, widget);
}

void TablePage::addBelow(QWidget *widget)
{
    m_layout->addWidget(widget);
}

void TablePage::setTableShown(bool isShown)
{
    m_tableWithBar->setVisible(isShown);
}

QString TablePage::explainEmpty(const Source &source, const QString &whenRead)
{
    if (source.state == SourceState::Loading)
        return tr("Loading…");
    return source.coverage == Coverage::None ? source.detail + u'\n' + source.fix : whenRead;
}

QString TablePage::countJobs(qint64 count, const JobSums &sums)
{
    const Coverage coverage = sums.frameworks.coverage;
    return coverage == Coverage::None ? QString()
                                      : qualified(countOf(count, "job", "jobs"), coverage, sums.sources());
}

void TablePage::updateSummary()
{
    const auto shown = size_t(m_view->rows().rowCount());
    const bool isMissing = m_rowCount > 0 && m_view->rows().isCurrent() && !m_view->awaitedKey().isEmpty();
    const QString missing = tr("The chosen row is no longer in this list");
    const QString count = shown < m_rowCount
                              ? tr("%1 shown · %2").arg(formatCount(qint64(shown)), m_summary.count)
                              : m_summary.count;
    m_count->setText(isMissing && shown > 0 ? tr("%1 · %2").arg(missing, count) : count);
    m_view->setEmptyText(
        isMissing ? missing + u'.'
        : m_rowCount > 0
            ? QString(tr("Nothing matches the filter.") + u'\n' + m_summary.whenNoMatch).trimmed()
            : m_summary.whenEmpty);
}

} // namespace batchscope
