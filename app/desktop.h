#pragma once

#include "models/analysis/news.h"
#include "models/session/session.h"
#include "models/support/platform/sessionbus.h"
#include "widgets/kit/theme.h"

#include <QDeadlineTimer>

namespace batchscope {

/// Applies the theme that the preferences or the desktop ask for, and shows desktop notifications. The
/// session must outlive this object.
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
    const Theme &m_byPalette; ///< The theme that matched the platform's palette at startup.
    const Theme *m_applied = nullptr;
    Preferences m_preferences;
    DesktopAppearance m_appearance;
    /// Null while a background task is looking for news.
    std::shared_ptr<News> m_news = std::make_shared<News>();
    QDeadlineTimer m_quietUntil;
};

} // namespace batchscope
