#include "models/support/platform/sessionbus.h"

#include "models/support/text.h"

#ifdef BATCHSCOPE_HAS_DBUS
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusReply>
#include <QDBusVariant>
#include <QMetaType>
#include <QVariantMap>
#endif

namespace batchscope {

#ifdef BATCHSCOPE_HAS_DBUS

namespace {

constexpr auto appearance = "org.freedesktop.appearance"_L1;
constexpr auto colourScheme = "color-scheme"_L1;

} // namespace

bool isKeychainLocked()
{
    constexpr int patienceMs = 2000;
    QDBusMessage question = QDBusMessage::createMethodCall(u"org.freedesktop.secrets"_s,
                                                           u"/org/freedesktop/secrets/aliases/default"_s,
                                                           u"org.freedesktop.DBus.Properties"_s, u"Get"_s);
    question << u"org.freedesktop.Secret.Collection"_s << u"Locked"_s;
    const QDBusReply<QDBusVariant> answer =
        QDBusConnection::sessionBus().call(question, QDBus::Block, patienceMs);
    return answer.isValid() && answer.value().variant().toBool();
}

bool canShowNotifications()
{
    return true;
}

void showNotification(const QString &title, const QString &body)
{
    const QString service = u"org.freedesktop.Notifications"_s;
    QDBusMessage message =
        QDBusMessage::createMethodCall(service, u"/org/freedesktop/Notifications"_s, service, u"Notify"_s);
    constexpr int usualTimeout = -1;
    // The body is read as markup.
    message << u"Batchscope"_s << 0U << u"batchscope"_s << title << body.toHtmlEscaped() << QStringList()
            << QVariantMap() << usualTimeout;
    QDBusConnection::sessionBus().send(message);
}

DesktopAppearance::DesktopAppearance()
{
    QDBusMessage question = QDBusMessage::createMethodCall(u"org.freedesktop.portal.Desktop"_s,
                                                           u"/org/freedesktop/portal/desktop"_s,
                                                           u"org.freedesktop.portal.Settings"_s, u"Read"_s);
    question << QString(appearance) << QString(colourScheme);
    QDBusConnection bus = QDBusConnection::sessionBus();
    // The slot's parameters are looked up by name, and Qt 6.4 registers this one only on first use.
    qRegisterMetaType<QDBusVariant>();
    bus.connect(question.service(), question.path(), question.interface(), u"SettingChanged"_s, this,
                SLOT(noteSetting(QString, QString, QDBusVariant)));
    connect(new QDBusPendingCallWatcher(bus.asyncCall(question), this), &QDBusPendingCallWatcher::finished,
            this, [this](QDBusPendingCallWatcher *call) {
                if (const QDBusReply<QDBusVariant> answer = *call; answer.isValid())
                    noteSetting(appearance, colourScheme, answer.value());
            });
}

void DesktopAppearance::noteSetting(const QString &group, const QString &key, const QDBusVariant &value)
{
    if (group != appearance || key != colourScheme)
        return;
    // The portal's method Read wraps its answer in two variants, and its signal in one.
    const QVariant inner = value.variant();
    const uint scheme =
        (inner.metaType() == QMetaType::fromType<QDBusVariant>() ? inner.value<QDBusVariant>().variant()
                                                                 : inner)
            .toUInt();
    constexpr uint dark = 1;
    m_prefersDark = scheme == 0 ? std::nullopt : std::optional(scheme == dark);
    emit changed();
}

#else

bool isKeychainLocked()
{
    return false;
}

bool canShowNotifications()
{
    return false;
}

void showNotification(const QString & /*title*/, const QString & /*body*/) {}

DesktopAppearance::DesktopAppearance() = default;

void DesktopAppearance::noteSetting(const QString & /*group*/, const QString & /*key*/,
                                    const QDBusVariant & /*value*/)
{
}

#endif

} // namespace batchscope
