#include "app/consent.h"

#include "models/credentials/sharing.h"
#include "widgets/kit/controls.h"

#include <QPushButton>
#include <QTextEdit>

namespace batchscope {

void askForConsent(QWidget *window, const std::vector<Context> &contexts, const ConsentQuestion &question,
                   const std::function<void(PluginTrust)> &answered)
{
    QStringList commands;
    for (const Context &context : contexts) {
        if (const std::optional<QString> command = commandToTrust(context))
            commands.append(tr("For %1, at %2:\n%3")
                                .arg(plainLine(context.name, 120),
                                     plainLine(context.cluster.server.toString(), 120), *command));
    }
    if (commands.isEmpty()) {
        answered(PluginTrust::Withheld);
        return;
    }

    const QString warning =
        tr("To sign in, the kubeconfig runs the following on your computer, with your rights. Allow it "
           "only if you trust where the file came from.");
    const QString list = commands.join(u"\n\n");
    // A long list would push the buttons off the screen, so it scrolls.
    const bool isLong = commands.size() > 4 || list.size() > 1200;
    QMessageBox *box =
        makeQuestion(window,
                     commands.size() == 1 ? tr("Allow a command to run?")
                                          : tr("Allow %1 commands to run?").arg(commands.size()),
                     isLong ? warning : warning + u"\n\n"_s + list);
    if (isLong) {
        box->setDetailedText(list);
        if (auto *details = box->findChild<QTextEdit *>())
            details->setFixedHeight(details->fontMetrics().lineSpacing() * 16);
        for (QAbstractButton *button : box->buttons()) {
            if (box->buttonRole(button) == QMessageBox::ActionRole)
                button->click();
        }
    }
    QObject::connect(box->addButton(question.allow, QMessageBox::AcceptRole), &QPushButton::clicked, window,
                     [answered] { answered(PluginTrust::Given); });
    if (!question.withhold.isEmpty() && commands.size() < std::ssize(contexts))
        QObject::connect(box->addButton(question.withhold, QMessageBox::ActionRole), &QPushButton::clicked,
                         window, [answered] { answered(PluginTrust::Withheld); });
    box->open();
}

} // namespace batchscope
