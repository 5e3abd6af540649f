#include "widgets/pages/whatif/changescard.h"

#include "widgets/kit/controls.h"
#include "widgets/kit/twolinelist.h"

#include <QShortcut>
#include <QToolButton>
#include <QVBoxLayout>

namespace batchscope {

ChangesCard::ChangesCard()
    : m_list(new TwoLineList),
      m_remove(makeToolButton(tr("Remove"))),
      m_clear(makeToolButton(tr("Remove all")))
{
    setProperty("role", u"card"_s);
    m_list->setObjectName(u"changes"_s);
    m_list->setAccessibleName(tr("Changes"));

    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    QToolButton *submit = makeToolButton(tr("Add a manifest…"));
    const auto removeChosen = [this] {
        if (m_list->currentRow() >= 0)
            emit removalWanted(m_list->currentRow());
    };
    connect(submit, &QToolButton::clicked, this, &ChangesCard::manifestWanted);
    connect(m_remove, &QToolButton::clicked, this, removeChosen);
    connect(m_clear, &QToolButton::clicked, this, &ChangesCard::clearingWanted);
    new QShortcut(QKeySequence::Delete, m_list, this, removeChosen, Qt::WidgetShortcut);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 12, 12, 10);
    layout->setSpacing(6);
    layout->addWidget(makeLabel(tr("Changes"), "heading"));
    layout->addWidget(m_list, 1);
    layout->addWidget(makeRow({submit, nullptr, m_remove, m_clear}));
}

void ChangesCard::setChanges(const WhatIfChanges &changes)
{
    std::vector<TwoLineList::Row> rows;
    rows.reserve(changes.size());
    for (const WhatIfChange &change : changes)
        rows.push_back({describe(change), asArguments({change}).join(u' ')});
    m_list->setRows(rows);
    m_list->setCurrentRow(m_list->count() - 1);
    m_remove->setEnabled(!changes.empty());
    m_clear->setEnabled(!changes.empty());
}

} // namespace batchscope
