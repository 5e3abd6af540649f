#include "widgets/shell/placeholder.h"

#include "models/support/text.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/theme.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace batchscope {

Placeholder::Placeholder()
    : m_title(makeParagraph("title")),
      m_detail(makeParagraph("muted")),
      m_retry(new QPushButton(tr("Try again"))),
      m_choose(new QPushButton(tr("Choose a context"))),
      m_import(new QPushButton(tr("Import a kubeconfig…"))),
      m_demo(new QPushButton(tr("Try the demo"))),
      m_icon(new QLabel)
{
    setObjectName(u"placeholder"_s);
    m_detail->setObjectName(u"reason"_s);
    m_retry->setProperty("role", u"primary"_s);
    m_title->setObjectName(u"title"_s);
    m_icon->setPixmap(applicationIcon().pixmap(72));
    connect(m_import, &QPushButton::clicked, this, &Placeholder::importWanted);
    connect(m_demo, &QPushButton::clicked, this, &Placeholder::demoWanted);
    connect(m_retry, &QPushButton::clicked, this, &Placeholder::retryWanted);
    connect(m_choose, &QPushButton::clicked, this, &Placeholder::switchWanted);

    auto *buttons = new QHBoxLayout;
    buttons->addStretch();
    for (QPushButton *button : {m_retry, m_choose, m_import, m_demo})
        buttons->addWidget(button);
    buttons->addStretch();

    auto *column = new QVBoxLayout;
    column->setSpacing(14);
    column->addStretch(2);
    for (QLabel *label : {m_icon, m_title, m_detail}) {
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

void Placeholder::showStatus(const QString &context, const LinkStatus &link, bool hasContexts)
{
    const QString name = plainLine(context, 80);
    const bool needsLogin = link.state == LinkState::LoginRequired;
    if (context.isEmpty())
        m_title->setText(tr("Welcome to Batchscope"));
    else if (link.isDown())
        m_title->setText((needsLogin ? tr("Sign in to %1") : tr("Cannot read %1")).arg(name));
    else
        m_title->setText(tr("Connecting to %1…").arg(name));
    const QString promise =
        tr("It reads your clusters as kubectl does. It installs nothing there, and changes nothing.\n\n");
    m_detail->setText(context.isEmpty() ? promise + link.message : link.message);
    m_choose->setVisible(hasContexts);
    for (QWidget *welcoming : std::initializer_list<QWidget *>{m_icon, m_import, m_demo})
        welcoming->setVisible(context.isEmpty());
    m_retry->setText(needsLogin ? tr("Sign in") : tr("Try again"));
    m_retry->setVisible(link.isDown() && !context.isEmpty());
}

void Placeholder::showMissingMoment(const QString &problem)
{
    m_title->setText(problem.isEmpty() ? tr("Reading history…") : tr("This moment cannot be shown"));
    m_detail->setText(problem);
    for (QWidget *ofPresent : std::initializer_list<QWidget *>{m_icon, m_import, m_demo, m_choose, m_retry})
        ofPresent->hide();
}

} // namespace batchscope
