#pragma once

#include <QObject>

#include <optional>
class QDBusVariant;

namespace batchscope {

/// All that is specific to freedesktop.org's desktops, which is spoken over the session bus.

/// Asks the Secret Service, which does not prompt for that. False if there is none.
bool isKeychainLocked();

/// Both are plain text. Does nothing where no service shows notifications.
void showNotification(const QString &title, const QString &body);

/// Follows whether the desktop prefers dark, which Qt 6.4 does not.
class DesktopAppearance : public QObject
{
    Q_OBJECT

public:
    DesktopAppearance();

    /// Nothing until the desktop has answered, or if it has no preference.
    std::optional<bool> prefersDark() const { return m_prefersDark; }

signals:
    void changed();

private slots:
    void noteSetting(const QString &group, const QString &key, const QDBusVariant &value);

private:
    std::optional<bool> m_prefersDark;
};

} // namespace batchscope
