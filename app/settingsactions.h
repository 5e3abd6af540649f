#pragma once

#include "models/session/session.h"
#include "widgets/shell/preferencesdialog.h"

class QWidget;

namespace batchscope {

/// Changing settings from the window.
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
    /// The preferences, or the contexts' aliases, groups and recording.
    void changed();

private:
    ContextSettings current() const;
    /// For settings that need no new connection.
    void changeAnalysis(const std::function<void(ContextSettings &)> &edit);
    void save(const QString &context, const SettingsValues &before, const SettingsValues &after,
              const QString &token);

    Session &m_session;
    QWidget *m_window;
};

} // namespace batchscope
