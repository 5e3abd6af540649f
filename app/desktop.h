#pragma once

#include "models/analysis/news.h"
#include "models/session/session.h"
#include "models/support/platform/freedesktop.h"
#include "widgets/kit/theme.h"

#include <QDeadlineTimer>

namespace batchscope {

/// Keeps the application's theme as the preferences or the desktop want it, and shows notifications.
/// The session must outlive it.
class Desktop : public QObject
{
    Q_OBJECT

public:
    /// `forced`, if not null, is the theme of --theme, which holds until the preference changes.
    Desktop(const Session &session, const Theme *forced);

    void readPreferences();

private:
    void applyTheme();
    void notify();

    const Session &m_session;
    const Theme *m_forced;
    const Theme &m_byPalette; ///< As the platform's palette was at the start.
    const Theme *m_applied = nullptr;
    Preferences m_preferences;
    DesktopAppearance m_appearance;
    std::shared_ptr<News> m_news = std::make_shared<News>(); ///< Null while a look is being taken.
    QDeadlineTimer m_quietUntil;
};

} // namespace batchscope
