#pragma once

#include "app/session.h"
#include "models/credentials/importing.h"

class QWidget;

namespace batchscope {

/// Importing and forgetting from the window: the questions, the background work and the outcome.
class KeychainActions : public QObject
{
    Q_OBJECT

public:
    KeychainActions(Session &session, QWidget *window);

    void chooseFileToImport();
    void import(const std::vector<Context> &contexts);
    void forget(const KnownContext &context);

signals:
    void finished(const batchscope::Result<QString> &outcome);

private:
    void store(const std::vector<Context> &contexts, PluginTrust trust);
    void finish(const Result<QString> &outcome);

    Session &m_session;
    QWidget *m_window;
};

} // namespace batchscope
