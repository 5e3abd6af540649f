#include "widgets/kit/columnlayout.h"

#include "models/items/columnfit.h"
#include "widgets/kit/celldelegate.h"
#include "widgets/kit/plainheader.h"

#include <QScopedValueRollback>
#include <QTableView>

#include <numeric>
#include <ranges>

namespace batchscope {

ColumnLayout::ColumnLayout(QTableView &view, const TableModel &model, int nameColumn)
    : m_view(view),
      m_model(model),
      m_header(new PlainHeader),
      m_nameColumn(nameColumn),
      m_columns(model.table().columns.size())
{
    view.setHorizontalHeader(m_header);
    m_header->setSectionsMovable(true);
    connect(m_header, &QHeaderView::sectionResized, this, [this](int column, int before, int width) {
        if (!m_isFitting && before > 0 && width > 0)
            m_columns.at(size_t(column)).choice.width = width;
    });
    connect(&model, &TableModel::refreshed, this, &ColumnLayout::measure);
    connect(&model, &TableModel::modelReset, this, [this] {
        for (State &column : m_columns)
            column.textWidth = 0;
    });
}

void ColumnLayout::setApplies(int column, bool applies)
{
    if (std::exchange(m_columns.at(size_t(column)).applies, applies) != applies)
        fit();
}

void ColumnLayout::choose(int column, const Choice &choice)
{
    m_columns.at(size_t(column)).choice = choice;
    fit();
}

void ColumnLayout::forgetChoices()
{
    for (State &column : m_columns)
        column.choice = {};
    fit();
}

void ColumnLayout::measure()
{
    for (size_t i = 0; const auto &[cell, texts] : m_model.samples()) {
        State &column = m_columns.at(i++);
        // The text with the most characters need not be the widest. The margin covers that for a long text,
        // but not for "Unknown" beside "Cluster", or "20 s" beside "11 s".
        constexpr qsizetype shortText = 12;
        const QFontMetrics metrics = m_view.fontMetrics();
        int width = metrics.horizontalAdvance(cell.text);
        if (cell.text.size() <= shortText) {
            QSet<QString> shapes;
            for (QString text : texts) {
                std::ranges::replace_if(text, [](QChar one) { return one.isDigit(); }, QChar(u'0'));
                shapes.insert(text);
            }
            for (const QString &shape : std::as_const(shapes))
                width = std::max(width, metrics.horizontalAdvance(shape));
        }
        column.textWidth = std::max(column.textWidth, width + width / 25);
        column.markWidth = std::max(column.markWidth, CellDelegate::widthOfMark(cell.mark));
    }
    fit();
}

void ColumnLayout::fit()
{
    const QScopedValueRollback fitting(m_isFitting, true);
    std::vector<int> offered;
    std::vector<ColumnWish> wishes;
    for (int i = 0; i < std::ssize(m_columns); ++i) {
        const auto &[choice, applies, textWidth, markWidth] = m_columns[size_t(i)];
        const Column &column = m_model.table().columns[size_t(i)];
        const bool isSortedBy = m_header->sortIndicatorSection() == i;
        if (!applies || !choice.isShown.value_or(column.shown != Column::Shown::OnRequest || isSortedBy)) {
            m_view.setColumnHidden(i, true);
            continue;
        }
        const int title = m_header->widthOfTitle(column.shownTitle());
        const auto around = [&, markWidth = markWidth](int text) {
            return std::max(title, text + markWidth + 2 * cellPadding + 2);
        };
        const int kept =
            column.kind == Column::Kind::Number
                ? textWidth
                : std::min(textWidth, m_view.fontMetrics().averageCharWidth() * column.widthInCharacters);
        offered.push_back(i);
        wishes.push_back(
            {choice.width.value_or(around(textWidth)), choice.width.value_or(around(kept)),
             column.shown == Column::Shown::IfRoom && !choice.isShown && !choice.width && !isSortedBy,
             i == m_nameColumn});
    }
    const std::vector<int> widths = fitColumns(wishes, m_view.viewport()->width());
    const auto stretches = [&](size_t i) { return widths[i] > 0 && !choiceFor(offered[i]).width; };
    int spare = std::max(m_view.viewport()->width() - std::reduce(widths.begin(), widths.end()), 0);
    auto sharers = int(std::ranges::count_if(std::views::iota(size_t(0), widths.size()), stretches));
    for (size_t i = 0; i < widths.size(); ++i) {
        const int share = stretches(i) ? spare / sharers-- : 0;
        spare -= share;
        m_view.setColumnHidden(offered[i], widths[i] == 0);
        if (widths[i] > 0)
            m_view.setColumnWidth(offered[i], widths[i] + share);
    }
}

} // namespace batchscope
