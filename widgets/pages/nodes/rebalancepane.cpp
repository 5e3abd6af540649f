#include "widgets/pages/nodes/rebalancepane.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/kit/controls.h"

#include <QHBoxLayout>
#include <QVBoxLayout>

namespace batchscope {

RebalancePane::RebalancePane(Fetch fetch)
    : m_fetch(std::move(fetch)),
      m_card(new FigureCard(RebalanceFigure({}, {}))),
      m_heading(new ElidedLabel("heading")),
      m_moves(new RowsView(u"moves"_s, movesTable({}))),
      m_preview([this] { showPreview(); })
{
    m_heading->setContentsMargins(8, 0, 0, 0);

    m_moves->setAccessibleName(tr("Pods that could move"));
    m_moves->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    QFrame *list = makeCard();
    auto *inList = new QVBoxLayout(list);
    inList->setContentsMargins(8, 14, 8, 8);
    inList->addWidget(m_heading);
    inList->addWidget(m_moves, 1);

    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(12);
    layout->addWidget(m_card, 2);
    layout->addWidget(list, 3);
}

void RebalancePane::setScope(const std::optional<Scope> &scope, const LoadThresholds &thresholds)
{
    m_scope = scope;
    QStringList subject;
    if (scope) {
        subject.append(scope->context.name);
        for (const auto &[cpu, memory] : {thresholds.hotAbove, thresholds.coldBelow})
            subject << QString::number(cpu) << QString::number(memory);
    }
    m_preview.follow(subject.join(u'\n'), m_fetch, 15s);
    showFigure();
}

void RebalancePane::showFigure()
{
    m_card->setFigure(m_scope ? std::make_shared<RebalanceFigure>(*m_scope, m_preview.answer()) : nullptr);
}

void RebalancePane::showPreview()
{
    showFigure();
    const std::optional<Rebalance> &preview = m_preview.answer();
    m_moves->rows().setTable(movesTable(preview.value_or(Rebalance())));
    m_heading->setText(preview ? countOf(std::ssize(preview->moves), "pod could move", "pods could move")
                               : QString());
    m_moves->setEmptyText(
        preview && !preview->shifts.empty()
            ? tr("No pod that would help can move safely. A pod stays if its job would end or restart, if no "
                 "controller would make it again, or if no node of its kind has room.")
            : QString());
}

} // namespace batchscope
