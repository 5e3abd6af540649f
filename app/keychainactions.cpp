#include "app/keychainactions.h"

#include "app/consent.h"
#include "models/credentials/resolving.h"
#include "models/credentials/sharing.h"
#include "models/support/background.h"
#include "models/support/files.h"
#include "models/support/format.h"
#include "widgets/kit/controls.h"

#include <QCoreApplication>
#include <QFileDialog>
#include <QPushButton>

namespace batchscope {
namespace {

/// Describes the outcome of an import. The text is returned as an error if any context was left out.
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
            expiring.append(tr("that of %1 at %2").arg(*outcome.storedAs, formatTime(*outcome.expires)));
    }
    QStringList sentences;
    if (!stored.isEmpty())
        sentences.append(
            tr("Stored in the keychain: %1. The kubeconfig is unchanged.").arg(shortList(stored, 5)));
    if (!expiring.isEmpty())
        sentences.append(tr("Some credentials expire soon: %1.").arg(shortList(expiring)));
    if (!failedByReason.isEmpty())
        sentences.append(tr("Keep the file, since it holds more than the keychain does."));
    QStringList lines{plainLine(sentences.join(u' '), 600)};
    for (const auto &[reason, names] : failedByReason.asKeyValueRange())
        lines.append(plainLine(tr("Not imported: %1. %2").arg(shortList(names), reason), 300));
    constexpr qsizetype mostLines = 6;
    const QString text = lines.mid(0, mostLines).join(u'\n');
    return failedByReason.isEmpty() ? Result<QString>(text) : fail(text);
}

/// Writes a kubeconfig without secrets for every imported context. It blocks on the keychain.
Result<QString> writeKubeconfig(const QString &path, const ContextDirectory &directory,
                                const ContextStore &store)
{
    // Never replace a file that has content. It may hold what the keychain does not, such as a context that
    // could not be imported.
    if (QFileInfo(path).size() > 0)
        return fail(tr("%1 is left as it is, since it may hold the only copy of a secret. Save under a new "
                       "name, try that file with kubectl, and then move it into place.")
                        .arg(path));
    std::vector<Context> contexts;
    QStringList caveats;
    // Several contexts on offer may share one entry of the keychain.
    QSet<QString> entries;
    for (const KnownContext &known : directory.contexts) {
        if (!known.stored || entries.contains(known.stored->name))
            continue;
        entries.insert(known.stored->name);
        const Result<Context> kept = readFreshCopy(known, store, caveats);
        if (!kept)
            return fail(kept.error());
        if (const Result<void> exportable = checkCanBeExported(*kept); exportable)
            contexts.push_back(*kept);
        else
            caveats.append(tr("%1 It is left out.").arg(exportable.error().message));
    }
    if (contexts.empty())
        return fail(tr("Nothing was saved. %1").arg(caveats.join(u' ')));
    const Result<ExportedKubeconfig> kubeconfig =
        exportKubeconfig(contexts, directory.currentKeychainName(), QCoreApplication::applicationFilePath());
    if (!kubeconfig)
        return fail(kubeconfig.error());
    if (const Result<void> written = replaceFile(path, kubeconfig->text); !written)
        return fail(written.error());

    const QString saved = tr("Saved %1, with %2 and no secret.")
                              .arg(path, countOf(std::ssize(contexts), "context", "contexts"));
    caveats += kubeconfig->caveats;
    // Report caveats as an error, so that the message stays on the screen until it is dismissed.
    if (!caveats.isEmpty())
        return fail(plainLine(saved + u' ' + caveats.join(u' '), 800));
    return tr("%1 Try it with kubectl before you delete the old file.").arg(saved);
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
                const std::vector<ImportOutcome> outcomes =
                    importContexts(file.contexts, trust, workspace.store);
                return std::pair(outcomes,
                                 keepCurrent(file, outcomes, workspace.loadDirectory(), workspace.choices));
            };
            runInBackground(waitingPool(), this, work, [=, this](const auto &done) {
                const auto &[outcomes, keptCurrent] = done;
                noteStored(file, outcomes, afterwards);
                if (!keptCurrent && summarise(outcomes))
                    emit finished(fail(tr("The contexts are stored, but not which one is current. %1")
                                           .arg(keptCurrent.error().message)));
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
        emit imported(tr("%1 Before you delete the file, save a kubeconfig without secrets for kubectl.")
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
    // No file is ever replaced, so there is nothing to confirm.
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    dialog->setFilter(dialog->filter() | QDir::Hidden);
    dialog->selectFile(u"kubeconfig.yaml"_s);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString &path) {
        runInBackground(
            waitingPool(), this,
            [path, workspace = m_session.workspace()] {
                return writeKubeconfig(path, workspace.loadDirectory(), workspace.store);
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
    const QString consequence = loss.isEmpty() ? tr("It holds no secret that a kubeconfig does not.")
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
