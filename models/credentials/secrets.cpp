#include "models/credentials/secrets.h"

#include "models/credentials/credential.h"

namespace batchscope {
namespace {

/// Splits `user` into one User for each secret that it holds, keyed by the kind of secret.
QMap<QString, User> takenApart(const User &user)
{
    QMap<QString, User> parts;
    if (!user.token.isEmpty())
        parts.insert(tr("token"), {.token = user.token});
    if (!user.oidcIdToken.isEmpty())
        parts.insert(tr("ID token"), {.oidcIdToken = user.oidcIdToken});
    if (!user.password.isEmpty())
        parts.insert(tr("password"), {.username = user.username, .password = user.password});
    if (!user.keyPem.isEmpty())
        parts.insert(tr("client key"), {.certificatePem = user.certificatePem, .keyPem = user.keyPem});
    return parts;
}

QStringList pluginSecretsOf(const Context &context)
{
    return context.user.exec ? context.user.exec->namedSecrets() : QStringList();
}

bool keepsPluginSecrets(const Context &other, const Context &kept)
{
    const QStringList theirs = pluginSecretsOf(other);
    return std::ranges::all_of(pluginSecretsOf(kept),
                               [&](const QString &secret) { return theirs.contains(secret); });
}

bool keepsProxyPassword(const Context &other, const Context &kept)
{
    const QUrl &proxy = kept.cluster.proxy;
    return proxy.password().isEmpty() || other.cluster.proxy.userInfo() == proxy.userInfo();
}

} // namespace

Context keepingSecrets(Context current, const Context &kept)
{
    User &user = current.user;
    if (user.token.isEmpty())
        user.token = kept.user.token;
    if (user.oidcIdToken.isEmpty())
        user.oidcIdToken = kept.user.oidcIdToken;
    if (user.password.isEmpty()) {
        user.username = kept.user.username;
        user.password = kept.user.password;
    }
    if (user.keyPem.isEmpty()) {
        user.certificatePem = kept.user.certificatePem;
        user.keyPem = kept.user.keyPem;
    }
    if (!user.exec)
        user.exec = kept.user.exec;
    if (current.cluster.proxy.password().isEmpty() && !kept.cluster.proxy.password().isEmpty())
        current.cluster.proxy = kept.cluster.proxy;
    return current;
}

std::vector<ChangedSecret> changedSecrets(const Context &kept, const Context &updated)
{
    std::vector<ChangedSecret> changed;
    const QMap<QString, User> before = takenApart(kept.user);
    const QMap<QString, User> after = takenApart(updated.user);
    for (const auto &[kind, user] : after.asKeyValueRange()) {
        if (before.value(kind) != user)
            changed.push_back({kind,
                               {.name = updated.name,
                                .userName = updated.userName,
                                .cluster = updated.cluster,
                                .user = user}});
    }
    if (!keepsPluginSecrets(updated, kept))
        changed.push_back({tr("exec plugin's secret"), updated});
    if (!keepsProxyPassword(updated, kept))
        changed.push_back({tr("proxy password"), updated});
    return changed;
}

bool signsInAsAnother(const Context &kept, const Context &current)
{
    const User &was = kept.user;
    const User &now = current.user;
    if (!now.holdsPlainSecret() || takenApart(keepingSecrets(current, kept).user) == takenApart(was))
        return false;
    const bool isOutranked =
        now.keyPem.isEmpty() && (!was.keyPem.isEmpty() || (now.token.isEmpty() && !was.token.isEmpty()));
    return isOutranked || nameDifferentUsers(was, now);
}

QStringList secretsOnlyIn(const Context &kept, const std::vector<Context> &others)
{
    QStringList kinds;
    const auto noteUnlessAny = [&](const QString &kind, const auto &hasIt) {
        if (std::ranges::none_of(others, hasIt))
            kinds.append(kind);
    };
    const QMap<QString, User> parts = takenApart(kept.user);
    for (const QString &kind : parts.keys())
        noteUnlessAny(
            kind, [&](const Context &other) { return takenApart(other.user).value(kind) == parts[kind]; });
    if (kept.user.exec)
        noteUnlessAny(tr("sign-in command"), [&](const Context &other) {
            return other.user.exec && other.user.exec->fingerprint() == kept.user.exec->fingerprint();
        });
    if (!kept.cluster.proxy.password().isEmpty())
        noteUnlessAny(tr("proxy password"),
                      [&](const Context &other) { return keepsProxyPassword(other, kept); });
    return kinds;
}

} // namespace batchscope
