#include "widgets/placeholder.h"

#include "models/support/text.h"
#include "widgets/controls.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace batchscope {

Placeholder::Placeholder()
    : m_title(makeParagraph("figure")), m_detail(makeParagraph("muted")), m_retry(new QPushButton)
{
    setObjectName(u"placeholder"_s);
    m_detail->setObjectName(u"reason"_s);
    m_retry->setProperty("role", u"primary"_s);
    auto *change = new QPushButton(tr("Choose a context"));
    connect(m_retry, &QPushButton::clicked, this, &Placeholder::retryWanted);
    connect(change, &QPushButton::clicked, this, &Placeholder::switchWanted);

    auto *buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(m_retry);
    buttons->addWidget(change);
    buttons->addStretch();

    auto *column = new QVBoxLayout;
    column->setSpacing(14);
    column->addStretch(2);
    for (QLabel *label : {m_title, m_detail}) {
        label->setAlignment(Qt::AlignCenter);
        column->addWidget(label);
    }
    column->addLayout(buttons);
    column->addStretch(3);

    auto *layout = new QHBoxLayout(this);
    layout->addStretch(1);
    layout->addLayout(column, 3);
    layout->addStretch(1);
}

void Placeholder::showStatus(const QString &context, const LinkStatus &link)
{
    const QString name = plainLine(context, 80);
    const bool needsLogin = link.state == LinkState::LoginRequired;
    if (context.isEmpty())
        m_title->setText(tr("No context is open"));
    else if (link.isDown())
        m_title->setText((needsLogin ? tr("Sign in to %1") : tr("Cannot read %1")).arg(name));
    else
        m_title->setText(tr("Connecting to %1…").arg(name));
    m_detail->setText(link.message);
    m_retry->setText(needsLogin ? tr("Sign in") : tr("Try again"));
    m_retry->setVisible(link.isDown() && !context.isEmpty());
}

} // namespace batchscope
