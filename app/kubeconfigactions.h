#pragma once

#include "models/session/session.h"

class QWidget;

namespace batchscope {

/// Using a kubeconfig where it lies, from the window: opening and closing one, and allowing its plugins.
class KubeconfigActions : public QObject
{
    Q_OBJECT

public:
    KubeconfigActions(Session &session, QWidget *window);

    /// Asks for a file, reads it, and hands it to `use`.
    void chooseFile(const QString &title, const std::function<void(const Kubeconfig &)> &use);
    void chooseFileToOpen();
    /// Its contexts are on offer from now on, in later runs too. No secret is stored.
    void open(const Kubeconfig &file);
    void close(const QString &path);
    /// Asks whether their plugins may run.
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
