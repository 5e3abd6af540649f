#include "app/keychainactions.h"

#include "models/support/background.h"
#include "widgets/controls.h"

#include <QFileDialog>
#include <QPushButton>

namespace batchscope {
namespace {

Result<QString> summarise(const std::vector<ImportOutcome> &outcomes)
{
    QStringList stored;
    QMap<QString, QStringList> failedByReason;
    for (const ImportOutcome &outcome : outcomes) {
        if (outcome.storedAs)
            stored.append(*outcome.storedAs);
        else
            failedByReason[outcome.storedAs.error().message].append(outcome.name);
    }
    QStringList sentences;
    if (!stored.isEmpty())
        sentences.append(
            tr("Stored in the keychain: %1. The kubeconfig is unchanged.").arg(shortList(stored, 5)));
    for (const auto &[reason, names] : failedByReason.asKeyValueRange())
        sentences.append(tr("Not imported: %1. %2").arg(shortList(names), reason));
    const QString text = plainLine(sentences.join(u' '), 800);
    return failedByReason.isEmpty() ? Result<QString>(text) : fail(text);
}

} // namespace

KeychainActions::KeychainActions(Session &session, QWidget *window) : m_session(session), m_window(window) {}

void KeychainActions::chooseFileToImport()
{
    auto *dialog = new QFileDialog(m_window, tr("Import a kubeconfig"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setFilter(dialog->filter() | QDir::Hidden);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString &path) {
        runInBackground(
            waitingPool(), this, [path] { return readForImport(path); },
            [this](const Result<std::vector<Context>> &contexts) {
                if (contexts)
                    import(*contexts);
                else
                    emit finished(fail(contexts.error()));
            });
    });
    dialog->open();
}

void KeychainActions::import(const std::vector<Context> &contexts)
{
    QStringList commands;
    for (const Context &context : contexts) {
        if (const std::optional<QString> command = commandToTrust(context))
            commands.append(*command);
    }
    commands.removeDuplicates();
    if (commands.isEmpty()) {
        store(contexts, PluginTrust::Withheld);
        return;
    }

    QMessageBox *question = makeQuestion(
        m_window, tr("Allow a command to run?"),
        tr("To sign in, this kubeconfig runs the following on your computer, with your rights. Allow it only "
           "if you trust where the file came from.\n\n%1")
            .arg(commands.join(u"\n\n")));
    connect(question->addButton(tr("Allow and import"), QMessageBox::AcceptRole), &QPushButton::clicked, this,
            [this, contexts] { store(contexts, PluginTrust::Given); });
    if (!std::ranges::all_of(contexts,
                             [](const Context &context) { return commandToTrust(context).has_value(); })) {
        connect(question->addButton(tr("Import the others"), QMessageBox::ActionRole), &QPushButton::clicked,
                this, [this, contexts] { store(contexts, PluginTrust::Withheld); });
    }
    question->open();
}

void KeychainActions::store(const std::vector<Context> &contexts, PluginTrust trust)
{
    runInBackground(
        waitingPool(), this,
        [contexts, trust, store = m_session.workspace().store] {
            return summarise(importContexts(contexts, trust, store));
        },
        std::bind_front(&KeychainActions::finish, this));
}

void KeychainActions::forget(const KnownContext &context)
{
    if (!context.stored)
        return;
    const QString name = context.stored->name;
    QMessageBox *question = makeQuestion(
        m_window, tr("Forget a context?"),
        tr("Remove the credentials of \"%1\" from the keychain? If no kubeconfig still holds them, they are "
           "gone for good.")
            .arg(plainLine(name)));
    connect(question->addButton(tr("Forget"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
            [this, name] {
                runInBackground(
                    waitingPool(), this,
                    [name, store = m_session.workspace().store] {
                        return store.forget(name).map(
                            [&] { return tr("Removed \"%1\" from the keychain.").arg(plainLine(name)); });
                    },
                    std::bind_front(&KeychainActions::finish, this));
            });
    question->open();
}

void KeychainActions::finish(const Result<QString> &outcome)
{
    m_session.reloadDirectory();
    emit finished(outcome);
}

} // namespace batchscope
