#include "models/kubeconfig/entries.h"

#include "models/support/files.h"
#include "models/support/limits.h"

namespace batchscope {
namespace {

QString pathFrom(const QDir &folder, const QString &path)
{
    return path.isEmpty() ? path : QDir::cleanPath(folder.absoluteFilePath(path));
}

tl::unexpected<Error> failTwins(const QString &field)
{
    return fail(tr("It has both %1 and %1-data; keep one.").arg(field));
}

Result<void> readInto(QByteArray &content, const QString &path)
{
    if (path.isEmpty())
        return {};
    return readFile(path, limits::credentialFileBytes).map([&](const QByteArray &bytes) { content = bytes; });
}

Result<void> readTokenFile(User &user)
{
    QByteArray token;
    const Result<void> tokenRead = readInto(token, user.tokenFile);
    if (!token.trimmed().isEmpty())
        user.token = QString::fromUtf8(token.trimmed());
    else if (!user.tokenFile.isEmpty() && user.token.isEmpty())
        return tokenRead ? fail(tr("The token file %1 is empty.").arg(user.tokenFile)) : tokenRead;
    return {};
}

Result<void> readKeyPair(User &user)
{
    return readInto(user.certificatePem, user.certificateFile).and_then([&] {
        return readInto(user.keyPem, user.keyFile);
    });
}

QUrl serverUrl(const QString &text)
{
    // kubectl speaks plain HTTP to a bare host and port.
    const QUrl url(text.contains(u"://") ? text : u"http://"_s + text, QUrl::StrictMode);
    QUrl server = url.adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
    QString path = server.path(QUrl::FullyEncoded);
    while (path.endsWith(u'/'))
        path.chop(1);
    server.setPath(path, QUrl::StrictMode);
    return url.isValid() && !text.isEmpty() ? server : QUrl();
}

Result<void> checkCluster(Cluster &cluster, const QString &caFile, bool hasProxy)
{
    if (cluster.server.host().isEmpty() ||
        !QStringList{u"http"_s, u"https"_s}.contains(cluster.server.scheme()))
        return fail(tr("Its server is missing, or is not an http or https URL."));
    if (hasProxy && (cluster.proxy.host().isEmpty() ||
                     !QStringList{u"http"_s, u"https"_s, u"socks5"_s}.contains(cluster.proxy.scheme())))
        return fail(tr("Its proxy-url must be an http:// or socks5:// URL."));
    if (!caFile.isEmpty() && !cluster.caPem.isEmpty())
        return failTwins(u"certificate-authority"_s);
    if (const Result<void> read = readInto(cluster.caPem, caFile); !read)
        return read;
    if (cluster.insecure && !cluster.caPem.isEmpty() && cluster.server.scheme() == u"https")
        return fail(tr("It has both a certificate authority and insecure-skip-tls-verify; keep one."));
    return {};
}

struct PluginEntry {
    ExecPlugin plugin;
    Result<void> validity;
};

PluginEntry readPlugin(const YamlValue &exec, const QDir &folder)
{
    ExecPlugin plugin{.apiVersion = exec[u"apiVersion"].string(),
                      .command = exec[u"command"].string(),
                      .args = exec[u"args"].strings(),
                      .installHint = exec[u"installHint"].string(),
                      .provideClusterInfo = exec[u"provideClusterInfo"].boolean()};
    if (plugin.command.contains(u'/'))
        plugin.command = pathFrom(folder, plugin.command);
    for (const YamlValue &variable : exec[u"env"].items())
        plugin.env.insert(variable[u"name"].string(), variable[u"value"].string());

    static const QMap<QString, InteractiveMode> modes{{u"Never"_s, InteractiveMode::Never},
                                                      {u"IfAvailable"_s, InteractiveMode::IfAvailable},
                                                      {u"Always"_s, InteractiveMode::Always}};
    const QString mode = exec[u"interactiveMode"].string();
    plugin.interactiveMode = modes.value(mode, InteractiveMode::IfAvailable);

    const bool isV1 = plugin.apiVersion == u"client.authentication.k8s.io/v1";
    if (plugin.command.isEmpty())
        return {plugin, fail(tr("Its exec entry has no command."))};
    if (plugin.apiVersion.isEmpty())
        return {plugin, fail(tr("Its exec entry has no apiVersion."))};
    if (mode.isEmpty() ? isV1 : !modes.contains(mode))
        return {plugin, fail(tr("Its exec entry needs interactiveMode: Never, IfAvailable or Always."))};
    if (plugin.env.contains(QString()))
        return {plugin, fail(tr("An env entry of its exec plugin has no name."))};
    return {plugin, {}};
}

Result<void> checkAuthProvider(const QString &name, const User &user)
{
    if (name == u"gcp")
        return fail(
            tr("The gcp auth-provider is gone from Kubernetes. Use the exec plugin gke-gcloud-auth-plugin."));
    if (name == u"azure")
        return fail(tr("The azure auth-provider is gone from Kubernetes. Use the exec plugin kubelogin."));
    if (name != u"oidc")
        return fail(
            tr("The auth-provider \"%1\" is not supported. Use an exec plugin.").arg(plainLine(name, 40)));
    if (user.oidcIdToken.isEmpty() && user.token.isEmpty()) {
        return fail(ErrorKind::LoginRequired,
                    tr("Its oidc auth-provider has no id-token yet. Run kubectl once, or use kubelogin."));
    }
    return {};
}

/// Makes the checks that kubectl makes only when it is about to sign in.
Result<void> checkSignIn(User &user, const YamlValue &provider)
{
    static const QStringList versions{u"client.authentication.k8s.io/v1"_s,
                                      u"client.authentication.k8s.io/v1beta1"_s};
    if (user.exec && !versions.contains(user.exec->apiVersion))
        return fail(tr("Its exec apiVersion must be client.authentication.k8s.io/v1 or v1beta1."));
    return readTokenFile(user).and_then([&] {
        return provider.exists() ? checkAuthProvider(provider[u"name"].string(), user) : Result<void>();
    });
}

Result<void> checkUser(User &user, const Impersonation &as)
{
    const bool hasCertificate = !user.certificatePem.isEmpty() || !user.certificateFile.isEmpty();
    const bool hasToken = !user.token.isEmpty() || !user.tokenFile.isEmpty();
    if (hasToken && (!user.username.isEmpty() || !user.password.isEmpty()))
        return fail(tr("It has both a token and a username or password; keep one."));
    if (!user.certificatePem.isEmpty() && !user.certificateFile.isEmpty())
        return failTwins(u"client-certificate"_s);
    if (hasCertificate && !user.keyPem.isEmpty() && !user.keyFile.isEmpty())
        return failTwins(u"client-key"_s);
    if (hasCertificate && user.keyPem.isEmpty() && user.keyFile.isEmpty())
        return fail(tr("It has a client certificate but no client-key or client-key-data."));
    if (as.user.isEmpty() && (!as.uid.isEmpty() || !as.groups.isEmpty() || !as.extra.isEmpty()))
        return fail(tr("It has as-uid, as-groups or as-user-extra, which need \"as\"."));
    if (!hasCertificate) {
        user.keyPem.clear();
        user.keyFile.clear();
    }
    return readKeyPair(user);
}

} // namespace

ClusterEntry readClusterEntry(const YamlValue &entry, const QDir &folder)
{
    const QString proxy = entry[u"proxy-url"].string();
    Cluster cluster{.server = serverUrl(entry[u"server"].string()),
                    .caPem = entry[u"certificate-authority-data"].base64(),
                    .tlsServerName = entry[u"tls-server-name"].string(),
                    .insecure = entry[u"insecure-skip-tls-verify"].boolean(),
                    .proxy = QUrl(proxy),
                    .disableCompression = entry[u"disable-compression"].boolean()};
    for (const YamlValue &extension : entry[u"extensions"].items()) {
        if (extension[u"name"].string() == u"client.authentication.k8s.io/exec")
            cluster.execConfig = extension[u"extension"].toJson();
    }
    const QString caFile = pathFrom(folder, entry[u"certificate-authority"].string());
    const Result<void> validity = checkCluster(cluster, caFile, !proxy.isEmpty());
    return {cluster, problemOf(validity)};
}

UserEntry readUserEntry(const YamlValue &entry, const QDir &folder)
{
    const YamlValue provider = entry[u"auth-provider"];
    User user{.token = entry[u"token"].string(),
              .tokenFile = pathFrom(folder, entry[u"tokenFile"].string()),
              .oidcIdToken = provider[u"config"][u"id-token"].string(),
              .username = entry[u"username"].string(),
              .password = entry[u"password"].string(),
              .certificatePem = entry[u"client-certificate-data"].base64(),
              .keyPem = entry[u"client-key-data"].base64(),
              .certificateFile = pathFrom(folder, entry[u"client-certificate"].string()),
              .keyFile = pathFrom(folder, entry[u"client-key"].string())};
    Impersonation as{entry[u"as"].string(), entry[u"as-uid"].string(), entry[u"as-groups"].strings()};
    for (const YamlValue &extra : entry[u"as-user-extra"].members())
        as.extra.insert(extra.key(), extra.strings());

    Result<void> validity;
    if (entry[u"exec"].exists()) {
        PluginEntry exec = readPlugin(entry[u"exec"], folder);
        user.exec = std::move(exec.plugin);
        validity = exec.validity;
    }
    if (validity && user.exec && provider.exists())
        validity = fail(tr("It has both exec and auth-provider; keep one."));
    if (validity)
        validity = checkUser(user, as);
    const Result<void> signIn = validity.and_then([&] { return checkSignIn(user, provider); });
    return {user, as, problemOf(validity), problemOf(signIn)};
}

Result<void> readUserFiles(User &user)
{
    return readTokenFile(user).and_then([&] { return readKeyPair(user); });
}

} // namespace batchscope
