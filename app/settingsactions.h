#pragma once

#include "models/session/session.h"
#include "widgets/shell/preferencesdialog.h"

class QWidget;

namespace batchscope {

/// Changes settings from the window, saves them, and applies them to the session.
class SettingsActions : public QObject
{
    Q_OBJECT

public:
    SettingsActions(Session &session, QWidget *window);

    void edit(PreferencesDialog::Section first);
    void keepRecording(const QString &context);

    void snooze(const QStringList &findings, Duration length);
    void wakeAll();
    void chooseNodeMetric(const QString &metric);
    void editContexts();
    void changePreferences(const std::function<void(Preferences &)> &edit);

signals:
    void failed(const batchscope::Result<QString> &outcome);
    /// Emitted after a change of the preferences, or of a context's alias, colour, groups or recording.
    void changed();

private:
    ContextSettings current() const;
    /// Edits the open context's settings, and applies them without reconnecting. Use it only for settings
    /// that need no new connection.
    void changeAnalysis(const std::function<void(ContextSettings &)> &edit);
    void save(const QString &context, const SettingsValues &before, const SettingsValues &after,
              const QString &token);

    Session &m_session;
    QWidget *m_window;
};

} // namespace batchscope
