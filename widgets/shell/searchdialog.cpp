#include "widgets/shell/searchdialog.h"

#include "widgets/kit/controls.h"
#include "widgets/kit/links.h"
#include "widgets/kit/twolinelist.h"

#include <QAction>
#include <QBoxLayout>
#include <QLineEdit>

namespace batchscope {

SearchDialog::SearchDialog(Search search, std::vector<Command> commands, const QString &caveat,
                           QWidget *parent)
    : QDialog(parent),
      m_search(std::move(search)),
      m_commands(std::move(commands)),
      m_field(new QLineEdit),
      m_list(new TwoLineList)
{
    setWindowTitle(tr("Search"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(QSize(fontMetrics().averageCharWidth() * 104, fontMetrics().height() * 32)
               .boundedTo(parent->size() * 0.9));
    m_field->setPlaceholderText(tr("A job, queue, node, team, finding, context, page or action"));
    m_field->setAccessibleName(tr("Search"));
    m_list->setObjectName(u"hits"_s);
    m_list->setAccessibleName(tr("What was found"));
    m_list->setFocusPolicy(Qt::NoFocus);
    steerFrom(m_field, m_list);

    connect(m_field, &QLineEdit::textChanged, this, [this] {
        m_isOutdated = true;
        m_hits.future().cancel();
        m_hits.setFuture(m_search(words()));
    });
    connect(&m_hits, &QFutureWatcherBase::resultReadyAt, this, &SearchDialog::showHits);
    connect(&m_hits, &QFutureWatcherBase::finished, this, &SearchDialog::showHits);
    connect(m_field, &QLineEdit::returnPressed, this, &SearchDialog::choose);
    connect(m_list, &QListWidget::clicked, this, &SearchDialog::choose);

    auto *layout = new QVBoxLayout(this);
    layout->addWidget(m_field);
    layout->addWidget(makeTableCard(m_list), 1);
    if (!caveat.isEmpty())
        layout->addWidget(makeLabel(caveat, "muted"));
    showHits();
}

QStringList SearchDialog::words() const
{
    return m_field->text().simplified().split(u' ', Qt::SkipEmptyParts);
}

void SearchDialog::showHits()
{
    // Later hits rank behind the earlier ones, so the chosen row keeps its place.
    const int chosen = std::exchange(m_isOutdated, false) ? 0 : std::max(m_list->currentRow(), 0);
    m_entries.clear();
    for (const auto &[action, kind] : m_commands) {
        if (const std::optional<int> rank = rankOfMatch(words(), action->iconText());
            rank && action->isEnabled())
            m_entries.push_back({{.name = action->iconText(),
                                  .detail = action->shortcut().toString(QKeySequence::NativeText),
                                  .kind = kind,
                                  .rank = *rank},
                                 action});
    }
    for (int result = 0; result < m_hits.future().resultCount(); ++result) {
        for (const SearchHit &hit : m_hits.resultAt(result))
            m_entries.push_back({hit});
    }
    std::ranges::stable_sort(m_entries, {}, [](const Entry &entry) { return entry.hit.rank; });

    std::vector<TwoLineList::Row> rows;
    rows.reserve(m_entries.size());
    for (const Entry &entry : m_entries)
        rows.push_back({entry.hit.name, entry.hit.detail, entry.hit.kind});
    const QString whenEmpty = m_hits.isFinished() ? tr("Nothing has that name") : tr("Searching history…");
    m_list->setRows(rows.empty() ? std::vector<TwoLineList::Row>{{whenEmpty}} : rows);
    m_list->setCurrentRow(rows.empty() ? -1 : chosen);
    if (std::exchange(m_choosesFirst, false))
        choose();
}

void SearchDialog::choose()
{
    m_choosesFirst = m_isOutdated || (m_entries.empty() && !m_hits.isFinished());
    const auto row = size_t(m_list->currentRow());
    if (m_isOutdated || row >= m_entries.size())
        return;
    if (QAction *action = m_entries[row].action) {
        accept();
        action->trigger();
    } else {
        openLink(this, m_entries[row].hit.link);
    }
}

} // namespace batchscope
