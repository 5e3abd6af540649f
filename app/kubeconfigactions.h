#pragma once

#include "models/session/session.h"

class QWidget;

namespace batchscope {

/// The window's actions for a kubeconfig that is read in place, without an import: opening it, closing it,
/// and allowing its exec plugins.
class KubeconfigActions : public QObject
{
    Q_OBJECT

public:
    KubeconfigActions(Session &session, QWidget *window);

    /// Asks for a file, reads it, and hands it to `use`.
    void chooseFile(const QString &title, const std::function<void(const Kubeconfig &)> &use);
    void chooseFileToOpen();
    /// Adds the file's contexts to the known contexts, for later runs too, and opens the file's current
    /// context. No secret is stored.
    void open(const Kubeconfig &file);
    void close(const QString &path);
    /// Asks whether these contexts' exec plugins may run, and saves the consent.
    void allowPlugins(const std::vector<Context> &contexts);

signals:
    void finished(const batchscope::Result<QString> &outcome);

private:
    bool change(const std::function<void(Choices &)> &edit);
    void rememberOpenContext();

    Session &m_session;
    QWidget *m_window;
};

} // namespace batchscope
