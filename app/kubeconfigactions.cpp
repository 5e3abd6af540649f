#include "app/kubeconfigactions.h"

#include "app/consent.h"
#include "models/credentials/sharing.h"
#include "models/support/background.h"

#include <QFileDialog>

namespace batchscope {

KubeconfigActions::KubeconfigActions(Session &session, QWidget *window) : m_session(session), m_window(window)
{
    connect(&session, &Session::contextChanged, this, &KubeconfigActions::rememberOpenContext);
    // The connection is queued, so that the window is on the screen before the question is asked.
    connect(
        &session, &Session::consentWanted, this, [this](const Context &context) { allowPlugins({context}); },
        Qt::QueuedConnection);
}

void KubeconfigActions::rememberOpenContext()
{
    const ContextLabel &label = m_session.label();
    const ChoiceStore &choices = m_session.workspace().choices;
    const KnownContext *known = m_session.directory().find(label.name);
    if (label.isDemo || !known || choices.read().value_or(Choices()).lastOpened == known->asChoice())
        return;
    // Ignore a failure to save. Otherwise a read-only home folder would cause an error at every switch.
    (void)choices.change([&](Choices &chosen) { chosen.lastOpened = known->asChoice(); });
}

bool KubeconfigActions::change(const std::function<void(Choices &)> &edit)
{
    const Result<void> saved = m_session.workspace().choices.change(edit);
    if (!saved)
        emit finished(fail(saved.error()));
    return saved.has_value();
}

void KubeconfigActions::chooseFile(const QString &title, const std::function<void(const Kubeconfig &)> &use)
{
    auto *dialog = new QFileDialog(m_window, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setFilter(dialog->filter() | QDir::Hidden);
    connect(dialog, &QFileDialog::fileSelected, this, [this, use](const QString &path) {
        runInBackground(
            waitingPool(), this, [path] { return readForImport(path); },
            [this, use](const Result<Kubeconfig> &file) {
                if (file)
                    use(*file);
                else
                    emit finished(fail(file.error()));
            });
    });
    dialog->open();
}

void KubeconfigActions::chooseFileToOpen()
{
    chooseFile(tr("Open a kubeconfig"), std::bind_front(&KubeconfigActions::open, this));
}

void KubeconfigActions::open(const Kubeconfig &file)
{
    askForConsent(
        m_window, file.contexts, {tr("Allow and open"), tr("Open the others")},
        [this, file](PluginTrust trust) {
            const QString path = file.contexts.front().sourceFile;
            std::vector<Context> usable = file.contexts;
            if (trust == PluginTrust::Withheld)
                std::erase_if(usable,
                              [](const Context &context) { return commandToTrust(context).has_value(); });
            const bool saved = change([&](Choices &choices) {
                if (!choices.openedFiles.contains(path))
                    choices.openedFiles.append(path);
                for (const Context &context : usable)
                    choices.allowPluginOf(context);
            });
            if (!saved)
                return;
            const bool hasCurrent = std::ranges::count(usable, file.currentContext, &Context::name) > 0;
            m_session.reloadAndOpen([path, name = hasCurrent ? file.currentContext : usable.front().name](
                                        const KnownContext &known) {
                return known.inFile && known.inFile->name == name &&
                       QFileInfo(known.sourceFile()) == QFileInfo(path);
            });
            emit finished(
                tr("Opened %1 where it lies. No secret was stored, so keep the file.").arg(plainLine(path)));
        });
}

void KubeconfigActions::close(const QString &path)
{
    if (!change([&](Choices &choices) { choices.openedFiles.removeAll(path); }))
        return;
    m_session.reloadDirectory();
    emit finished(tr("Closed %1. The file is unchanged.").arg(plainLine(path)));
}

void KubeconfigActions::allowPlugins(const std::vector<Context> &contexts)
{
    askForConsent(m_window, contexts, {tr("Allow")}, [this, contexts](PluginTrust) {
        const bool saved = change([&](Choices &choices) {
            for (const Context &context : contexts)
                choices.allowPluginOf(context);
        });
        if (saved)
            m_session.reloadDirectory();
    });
}

} // namespace batchscope
