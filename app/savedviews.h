#pragma once

#include "app/navigation.h"
#include "app/settingsactions.h"

class QMenu;

namespace batchscope {

/// Manages saved views. A view is a page with its filters, under a name, and all contexts share the views.
/// The constructor's arguments must outlive this object.
class SavedViews : public QObject
{
    Q_OBJECT

public:
    SavedViews(const Session &session, Navigation &navigation, SettingsActions &settings, QWidget *window);

    /// The menu that opens, saves and deletes views.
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
