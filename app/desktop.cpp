#include "app/desktop.h"

#include "models/support/background.h"

namespace batchscope {

Desktop::Desktop(const Session &session, const Theme *forced)
    : m_session(session),
      m_forced(forced),
      m_byPalette(Theme::current()),
      m_preferences(session.workspace().settings.preferences())
{
    applyTheme();
    connect(&m_appearance, &DesktopAppearance::changed, this, &Desktop::applyTheme);
    connect(&session, &Session::analysisChanged, this, &Desktop::notify);
    connect(&session, &Session::contextChanged, this, [this] { m_news = std::make_shared<News>(); });
}

void Desktop::readPreferences()
{
    const Preferences before = std::exchange(m_preferences, m_session.workspace().settings.preferences());
    if (before.theme != m_preferences.theme)
        m_forced = nullptr;
    if (!before.notifiesOfFindings && !before.notifiesOfFailures)
        m_news = std::make_shared<News>();
    applyTheme();
}

void Desktop::applyTheme()
{
    const bool isDark = m_preferences.theme == ThemeChoice::System
                            ? m_appearance.prefersDark().value_or(m_byPalette.isDark)
                            : m_preferences.theme == ThemeChoice::Dark;
    const Theme *theme = m_forced ? m_forced : isDark ? &Theme::dark() : &Theme::light();
    if (std::exchange(m_applied, theme) != theme)
        theme->apply();
}

void Desktop::notify()
{
    if (!m_news || !m_quietUntil.hasExpired() ||
        (!m_preferences.notifiesOfFindings && !m_preferences.notifiesOfFailures))
        return;
    const std::shared_ptr<News> news = std::exchange(m_news, nullptr);
    runInBackground(
        QThreadPool::globalInstance(), this,
        [news, analysis = m_session.analysis(), wanted = m_preferences] {
            return news->take(*analysis, wanted);
        },
        [this, news](const std::optional<News::Notice> &notice) {
            // `m_news` was replaced meanwhile, as when another context opens, so this notice is out of date.
            if (m_news)
                return;
            m_news = news;
            if (!notice)
                return;
            showNotification(notice->title, notice->body);
            // Stay quiet for a minute. What happens in that time goes into the next notification.
            m_quietUntil.setRemainingTime(1min);
        });
}

} // namespace batchscope
