#include "widgets/pages/whatif/outcomecard.h"

#include "models/items/tables.h"
#include "models/simulation/fatewording.h"
#include "models/support/format.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/copybutton.h"
#include "widgets/kit/rowsview.h"
#include "widgets/kit/textview.h"

#include <QStackedWidget>
#include <QVBoxLayout>

namespace batchscope {

namespace {

enum class OutcomeSection { Quotas, Assumptions, Commands };

} // namespace

OutcomeCard::OutcomeCard()
    : m_title(makeParagraph("heading")),
      m_notice(makeParagraph("muted")),
      m_noticeArea(makeScrolling(m_notice)),
      m_sections(new QStackedWidget),
      m_choice(new Segments(tr("List"), {tr("Quotas"), tr("Assumptions"), tr("kubectl")}, 0,
                            std::bind_front(&QStackedWidget::setCurrentIndex, m_sections))),
      m_quotas(new RowsView(u"quotaShifts"_s, quotaShiftsTable({}))),
      m_assumptions(makeParagraph()),
      m_commands(new TextView(u"commands"_s, tr("The commands that would make the changes"))),
      m_copy(new CopyButton(tr("Copy the kubectl lines"))),
      m_bar(makeRow({m_choice, nullptr, m_copy}))
{
    setProperty("role", u"card"_s);
    m_title->setObjectName(u"outcome"_s);
    m_notice->setObjectName(u"outcomeNotice"_s);
    m_notice->setAlignment(Qt::AlignTop);
    m_assumptions->setObjectName(u"assumptions"_s);
    m_assumptions->setAlignment(Qt::AlignTop);
    m_quotas->setAccessibleName(tr("Quotas that would change"));
    m_quotas->setEmptyText(tr("No quota would change, nor its use."));
    QWidget *assumptions = makeScrolling(m_assumptions);
    assumptions->setProperty("role", u"inCard"_s);
    m_noticeArea->setProperty("role", u"inCard"_s);
    m_noticeArea->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    for (QWidget *section : std::initializer_list<QWidget *>{m_quotas, assumptions, m_commands})
        m_sections->addWidget(section);
    m_sections->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 12, 12, 10);
    layout->setSpacing(6);
    layout->addWidget(m_title);
    layout->addWidget(m_noticeArea, 1);
    layout->addWidget(m_bar);
    layout->addWidget(m_sections, 1);
}

void OutcomeCard::showOutcome(const WhatIfOutcome &outcome)
{
    m_title->setText(summarise(outcome));
    m_noticeArea->hide();
    m_bar->show();
    m_sections->show();
    m_quotas->rows().setTable(quotaShiftsTable(SharedRows<QuotaShift>(outcome.quotas)));
    m_choice->button(int(OutcomeSection::Assumptions))
        .setText(tr("Assumptions (%1)").arg(formatCount(outcome.assumptions.size())));
    m_assumptions->setText(outcome.assumptions.isEmpty()
                               ? tr("The simulation needed no assumptions.")
                               : withControlsEscaped(outcome.assumptions.join(u"\n\n")));
    // Setting the same text again would drop what the operator has selected.
    if (const QString commands = outcome.commands.join(u'\n'); commands != m_commands->toPlainText()) {
        m_commands->setPlainText(commands);
        m_copy->setContent(commands + u'\n');
    }
}

void OutcomeCard::showNotice(const QString &title, const QString &text)
{
    m_title->setText(title);
    m_notice->setText(withControlsEscaped(text));
    m_noticeArea->show();
    m_bar->hide();
    m_sections->hide();
}

} // namespace batchscope
