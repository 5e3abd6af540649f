#include "widgets/shell/sidebar.h"

namespace batchscope {

Sidebar::Sidebar()
{
    setObjectName(u"sidebar"_s);
    setAccessibleName(tr("Pages"));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTextElideMode(Qt::ElideNone);
    connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
        if (m_pageAt.contains(row))
            emit pageWanted(m_pageAt.at(row));
    });
}

void Sidebar::addHeading(const QString &text)
{
    auto *heading = new QListWidgetItem(text.toUpper(), this);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.78);
    small.setWeight(QFont::DemiBold);
    heading->setFont(small);
    heading->setFlags(Qt::NoItemFlags);
    heading->setSizeHint({0, fontMetrics().height() * 7 / 4});
}

void Sidebar::addPage(Drilldown::Page page, const QString &title)
{
    m_pageAt.emplace(count(), page);
    (new QListWidgetItem(title, this))->setSizeHint({0, fontMetrics().height() * 7 / 4});
    constexpr int padding = 50;
    setFixedWidth(std::max(minimumWidth(), fontMetrics().horizontalAdvance(title) + padding));
}

void Sidebar::markPage(Drilldown::Page page)
{
    const QSignalBlocker quiet(this);
    setCurrentRow(rowOf(page));
}

void Sidebar::renameHeading(Drilldown::Page first, const QString &text)
{
    item(rowOf(first) - 1)->setText(text.toUpper());
}

int Sidebar::rowOf(Drilldown::Page page) const
{
    return std::ranges::find(m_pageAt, page, &decltype(m_pageAt)::value_type::second)->first;
}

} // namespace batchscope
