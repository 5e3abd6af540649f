#pragma once

#include "app/navigation.h"
#include "app/settingsactions.h"

class QMenu;

namespace batchscope {

/// Pages with their filters, under names. They are the same for every context. Its arguments must outlive it.
class SavedViews : public QObject
{
    Q_OBJECT

public:
    SavedViews(const Session &session, Navigation &navigation, SettingsActions &settings, QWidget *window);

    /// It opens, saves and deletes them.
    QMenu *menu() const { return m_menu; }

private:
    void fillMenu();
    void askForName();
    void save(const QString &name);
    void open(const SavedView &view);

    const Session &m_session;
    Navigation &m_navigation;
    SettingsActions &m_settings;
    QWidget *m_window;
    QMenu *m_menu;
};

} // namespace batchscope
