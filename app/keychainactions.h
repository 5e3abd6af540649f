#pragma once

#include "app/kubeconfigactions.h"
#include "models/credentials/importing.h"

class QWidget;

namespace batchscope {

/// Importing, exporting and forgetting from the window: the questions, the background work and the outcome.
class KeychainActions : public QObject
{
    Q_OBJECT

public:
    KeychainActions(Session &session, KubeconfigActions &files, QWidget *window);

    /// Opens the file's current context afterwards. With no usable keychain, it offers to open the file
    /// instead.
    void chooseFileToImport();
    /// These are on offer already, so the open context stays open.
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
