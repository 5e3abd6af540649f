#include "widgets/pages/tablepage.h"

#include "models/support/format.h"
#include "widgets/charts/figures/figure.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/saving.h"

#include <QAbstractButton>
#include <QHBoxLayout>
#include <QLineEdit>

namespace batchscope {

TablePage::TablePage(const QString &objectName, const Table &blank, int wideColumn, const QString &filterHint)
    : m_view(new RowsView(objectName.chopped(u"Page"_s.size()), blank, wideColumn)),
      m_search(new QLineEdit),
      m_count(new ElidedLabel("muted")),
      m_controls(new QHBoxLayout),
      m_layout(new QVBoxLayout(this)),
      m_bar(new QWidget),
      m_card(makeCard())
{
    setObjectName(objectName);
    m_count->setObjectName(u"count"_s);
    m_count->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_search->setPlaceholderText(filterHint);
    m_search->setAccessibleName(tr("Filter"));
    m_search->setFixedWidth(fontMetrics().averageCharWidth() * 40);
    connect(m_search, &QLineEdit::textChanged, this, &TablePage::applyFilter);
    connect(&m_view->rows(), &TableModel::refreshed, this, &TablePage::updateSummary);

    auto *bar = new QHBoxLayout(m_bar);
    bar->setContentsMargins({});
    bar->setSpacing(8);
    bar->addWidget(m_search);
    bar->addLayout(m_controls);
    bar->addWidget(m_count, 1);
    bar->addWidget(makeCsvButton(
        m_view->objectName(), [this] { return m_view->rows().sheet(); },
        std::bind_front(&Page::outcomeReady, this)));

    auto *inCard = new QVBoxLayout(m_card);
    inCard->setContentsMargins(6, 4, 6, 6);
    inCard->addWidget(m_view);

    m_layout->setContentsMargins({});
    m_layout->setSpacing(12);
    m_layout->addWidget(m_bar);
    m_layout->addWidget(m_card, 1);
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
    m_view->scrollToTop();
    m_view->choose(drilldown.key);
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
    m_bar->setVisible(isShown);
    m_card->setVisible(isShown);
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
    m_count->setText(shown < m_rowCount ? tr("%1 shown · %2").arg(formatCount(qint64(shown)), m_summary.count)
                                        : m_summary.count);
    m_view->setEmptyText(m_rowCount > 0 ? tr("Nothing matches the filter.") : m_summary.whenEmpty);
}

} // namespace batchscope
