#include "app/keychainactions.h"

#include "app/consent.h"
#include "models/credentials/sharing.h"
#include "models/support/background.h"
#include "models/support/files.h"
#include "models/support/format.h"
#include "widgets/controls.h"

#include <QCoreApplication>
#include <QFileDialog>
#include <QPushButton>

namespace batchscope {
namespace {

/// An error if any context was left out.
Result<QString> summarise(const std::vector<ImportOutcome> &outcomes)
{
    QStringList stored;
    QStringList expiring;
    QMap<QString, QStringList> failedByReason;
    for (const ImportOutcome &outcome : outcomes) {
        if (outcome.storedAs)
            stored.append(*outcome.storedAs);
        else
            failedByReason[outcome.storedAs.error().message].append(outcome.name);
        if (outcome.expires)
            expiring.append(tr("%1 until %2").arg(*outcome.storedAs, formatTime(*outcome.expires)));
    }
    QStringList sentences;
    if (!stored.isEmpty())
        sentences.append(
            tr("Stored in the keychain: %1. The kubeconfig is unchanged.").arg(shortList(stored, 5)));
    if (!expiring.isEmpty())
        sentences.append(tr("Valid only for a time: %1.").arg(shortList(expiring)));
    if (!failedByReason.isEmpty())
        sentences.append(tr("Keep the file, since it holds more than the keychain does."));
    for (const auto &[reason, names] : failedByReason.asKeyValueRange())
        sentences.append(tr("Not imported: %1. %2").arg(shortList(names), reason));
    const QString text = plainLine(sentences.join(u' '), 800);
    return failedByReason.isEmpty() ? Result<QString>(text) : fail(text);
}

/// Blocks on the keychain.
Result<QString> writeKubeconfig(const QString &path, const ContextDirectory &directory,
                                const ContextStore &store)
{
    // A kubeconfig may hold what the keychain does not, such as a context that could not be imported.
    const auto hasSecret = [](const Context &context) {
        return context.user != User() && !keychainEntryNamedBy(context.user);
    };
    if (std::ranges::any_of(loadKubeconfig({{path}}).contexts, hasSecret))
        return fail(
            tr("%1 is a kubeconfig with credentials of its own, and is left as it is. Save under another "
               "name, try that file with kubectl, and then move it into place.")
                .arg(path));
    return store.list().and_then([&](const std::vector<StoredContext> &listed) -> Result<QString> {
        std::vector<Context> contexts;
        for (const StoredContext &one : listed) {
            const Result<Context> kept = store.read(one.name);
            if (!kept)
                return fail(kept.error());
            contexts.push_back(*kept);
        }
        return exportKubeconfig(contexts, directory.currentContext, QCoreApplication::applicationFilePath())
            .and_then([&](const QByteArray &kubeconfig) { return replaceFile(path, kubeconfig); })
            .map([&] {
                return tr("Saved %1, with %2 and no secret. kubectl can use it in place of the old file.")
                    .arg(path, countOf(std::ssize(contexts), "context", "contexts"));
            });
    });
}

} // namespace

KeychainActions::KeychainActions(Session &session, KubeconfigActions &files, QWidget *window)
    : m_session(session), m_files(files), m_window(window)
{
}

void KeychainActions::chooseFileToImport()
{
    m_files.chooseFile(tr("Import a kubeconfig"), [this](const Kubeconfig &file) {
        runInBackground(
            waitingPool(), this, [] { return Keychain().checkUnlocked(); },
            [this, file](const Result<void> &usable) {
                if (usable)
                    askAndStore(file, Afterwards::OpenCurrent);
                else
                    offerToOpen(file, usable.error());
            });
    });
}

void KeychainActions::offerToOpen(const Kubeconfig &file, const Error &whyNotImport)
{
    QMessageBox *question = makeQuestion(m_window, tr("Open the file where it lies?"),
                                         tr("The file cannot be imported. %1\n\nBatchscope can read it where "
                                            "it lies instead, as kubectl does. No secret "
                                            "is stored then, so the file must stay.")
                                             .arg(whyNotImport.message));
    QPushButton *open = question->addButton(tr("Open it where it lies"), QMessageBox::AcceptRole);
    question->setDefaultButton(open);
    connect(open, &QPushButton::clicked, this, [this, file] { m_files.open(file); });
    question->open();
}

void KeychainActions::import(const std::vector<Context> &contexts)
{
    askAndStore({contexts, m_session.directory().currentContext}, Afterwards::Stay);
}

void KeychainActions::askAndStore(const Kubeconfig &file, Afterwards afterwards)
{
    askForConsent(
        m_window, file.contexts, {tr("Allow and import"), tr("Import the others")},
        [=, this](PluginTrust trust) {
            const auto work = [file, trust, workspace = m_session.workspace()] {
                std::vector<ImportOutcome> outcomes = importContexts(file.contexts, trust, workspace.store);
                // A failure to write the choices shows as a problem of that file.
                (void)keepCurrent(file, outcomes, workspace.loadDirectory(), workspace.choices);
                return outcomes;
            };
            runInBackground(waitingPool(), this, work, [=, this](const std::vector<ImportOutcome> &outcomes) {
                noteStored(file, outcomes, afterwards);
            });
        });
}

void KeychainActions::noteStored(const Kubeconfig &file, const std::vector<ImportOutcome> &outcomes,
                                 Afterwards afterwards)
{
    QString toOpen = storedNameOf(file.currentContext, outcomes);
    for (const ImportOutcome &outcome : outcomes) {
        if (toOpen.isEmpty())
            toOpen = outcome.storedAs.value_or(QString());
    }
    if (afterwards == Afterwards::OpenCurrent)
        m_session.reloadAndOpen(
            [toOpen](const KnownContext &known) { return known.stored && known.stored->name == toOpen; });
    else
        m_session.reloadDirectory();

    const Result<QString> summary = summarise(outcomes);
    if (summary)
        emit imported(
            tr("%1 kubectl stops working without that file, unless you give it one without secrets.")
                .arg(*summary));
    else
        emit finished(summary);
}

void KeychainActions::saveKubeconfig()
{
    if (std::ranges::none_of(m_session.directory().contexts,
                             [](const KnownContext &known) { return known.stored.has_value(); })) {
        emit finished(fail(tr("No context is in the keychain yet. Import a kubeconfig first.")));
        return;
    }
    auto *dialog = new QFileDialog(m_window, tr("Save a kubeconfig without secrets"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setFilter(dialog->filter() | QDir::Hidden);
    dialog->selectFile(u"kubeconfig.yaml"_s);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString &path) {
        runInBackground(
            waitingPool(), this,
            [path, directory = m_session.directory(), store = m_session.workspace().store] {
                return writeKubeconfig(path, directory, store);
            },
            std::bind_front(&KeychainActions::finished, this));
    });
    dialog->open();
}

void KeychainActions::forget(const KnownContext &context)
{
    if (!context.stored)
        return;
    runInBackground(
        waitingPool(), this,
        [context, store = m_session.workspace().store] { return describeLoss(context, store); },
        std::bind_front(&KeychainActions::askToForget, this, context.stored->name));
}

void KeychainActions::askToForget(const QString &name, const QString &loss)
{
    const QString consequence = loss.isEmpty() ? tr("Its kubeconfig still holds the same credentials.")
                                               : tr("That destroys %1, for good.").arg(loss);
    QMessageBox *question =
        makeQuestion(m_window, tr("Forget a context?"),
                     tr("Remove \"%1\" from the keychain? %2").arg(plainLine(name), consequence));
    connect(question->addButton(tr("Forget"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
            [this, name] {
                runInBackground(
                    waitingPool(), this,
                    [name, store = m_session.workspace().store] { return store.forget(name); },
                    [this, name](const Result<void> &forgotten) {
                        m_session.reloadDirectory();
                        emit finished(forgotten.map(
                            [&] { return tr("Removed \"%1\" from the keychain.").arg(plainLine(name)); }));
                    });
            });
    question->open();
}

} // namespace batchscope
