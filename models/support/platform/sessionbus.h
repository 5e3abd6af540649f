#pragma once

#include <QObject>

#include <optional>
class QDBusVariant;

namespace batchscope {

/// The features that are specific to freedesktop.org desktops. They all use the D-Bus session bus. In a build
/// without D-Bus they do nothing, as on a desktop that lacks the services.

/// Asks the Secret Service whether its default collection is locked, which shows no prompt. False if there is
/// no Secret Service.
bool isKeychainLocked();

bool canShowNotifications();
/// Shows a desktop notification. `title` and `body` are plain text. Does nothing if there is no notification
/// service.
void showNotification(const QString &title, const QString &body);

/// Tracks whether the desktop prefers a dark theme, which Qt 6.4 does not report.
class DesktopAppearance : public QObject
{
    Q_OBJECT

public:
    DesktopAppearance();

    /// Empty until the desktop has answered, or if it has no preference.
    std::optional<bool> prefersDark() const { return m_prefersDark; }

signals:
    void changed();

private slots:
    void noteSetting(const QString &group, const QString &key, const QDBusVariant &value);

private:
    std::optional<bool> m_prefersDark;
};

} // namespace batchscope
