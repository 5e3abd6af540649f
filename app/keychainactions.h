#pragma once

#include "app/kubeconfigactions.h"
#include "models/credentials/importing.h"

class QWidget;

namespace batchscope {

/// Imports, exports and forgets contexts from the window. It asks the questions, does the keychain work in
/// the background, and reports the outcome.
class KeychainActions : public QObject
{
    Q_OBJECT

public:
    KeychainActions(Session &session, KubeconfigActions &files, QWidget *window);

    /// Asks for a kubeconfig, imports it, and then opens its current context. If the keychain is unusable, it
    /// offers to open the file without importing it.
    void chooseFileToImport();
    /// Imports contexts that the switcher already lists. The open context stays open.
    void import(const std::vector<Context> &contexts);
    void forget(const KnownContext &context);
    /// Asks where to save a kubeconfig without secrets, for every imported context.
    void saveKubeconfig();

signals:
    void finished(const batchscope::Result<QString> &outcome);
    /// Every context was imported. `message` says what kubectl needs before the file can go.
    void imported(const QString &message);

private:
    enum class Afterwards { Stay, OpenCurrent };

    void offerToOpen(const Kubeconfig &file, const Error &whyNotImport);
    void askAndStore(const Kubeconfig &file, Afterwards afterwards);
    void noteStored(const Kubeconfig &file, const std::vector<ImportOutcome> &outcomes,
                    Afterwards afterwards);
    void askToForget(const QString &name, const QString &loss);

    Session &m_session;
    KubeconfigActions &m_files;
    QWidget *m_window;
};

} // namespace batchscope
