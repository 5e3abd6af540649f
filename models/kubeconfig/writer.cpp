#include "models/kubeconfig/writer.h"

#include "models/support/yamlwriter.h"

#include <QJsonArray>

namespace batchscope {
namespace {

void setIfAny(QJsonObject &object, QStringView key, const QJsonValue &value)
{
    const bool empty = value == QJsonValue(false) || value == QJsonValue(QString()) ||
                       value == QJsonValue(QJsonArray()) || value == QJsonValue(QJsonObject());
    if (!empty)
        object.insert(key, value);
}

QString base64(const QByteArray &bytes)
{
    return QString::fromLatin1(bytes.toBase64());
}

QJsonObject toEntry(const ExecPlugin &plugin)
{
    static const QStringList modes{u"Never"_s, u"IfAvailable"_s, u"Always"_s};
    QJsonArray env;
    for (const auto &[name, value] : plugin.env.asKeyValueRange())
        env.append(QJsonObject{{u"name"_s, name}, {u"value"_s, value}});

    QJsonObject entry{{u"apiVersion"_s, plugin.apiVersion},
                      {u"command"_s, plugin.command},
                      {u"interactiveMode"_s, modes.at(int(plugin.interactiveMode))}};
    setIfAny(entry, u"args", QJsonArray::fromStringList(plugin.args));
    setIfAny(entry, u"env", env);
    setIfAny(entry, u"installHint", plugin.installHint);
    setIfAny(entry, u"provideClusterInfo", plugin.provideClusterInfo);
    return entry;
}

} // namespace

QJsonObject toEntry(const Cluster &cluster)
{
    QJsonObject entry{{u"server"_s, cluster.server.toString(QUrl::FullyEncoded)}};
    setIfAny(entry, u"certificate-authority-data", base64(cluster.caPem));
    setIfAny(entry, u"tls-server-name", cluster.tlsServerName);
    setIfAny(entry, u"insecure-skip-tls-verify", cluster.insecure);
    setIfAny(entry, u"proxy-url", cluster.proxy.toString(QUrl::FullyEncoded));
    setIfAny(entry, u"disable-compression", cluster.disableCompression);
    if (!cluster.execConfig.isNull()) {
        entry.insert(u"extensions",
                     QJsonArray{QJsonObject{{u"name"_s, u"client.authentication.k8s.io/exec"_s},
                                            {u"extension"_s, cluster.execConfig}}});
    }
    return entry;
}

QJsonObject toEntry(const User &user, const Impersonation &impersonation)
{
    QJsonObject entry;
    setIfAny(entry, u"token", user.token);
    setIfAny(entry, u"username", user.username);
    setIfAny(entry, u"password", user.password);
    setIfAny(entry, u"client-certificate-data", base64(user.certificatePem));
    setIfAny(entry, u"client-key-data", base64(user.keyPem));
    if (user.exec)
        entry.insert(u"exec", toEntry(*user.exec));
    if (!user.oidcIdToken.isEmpty()) {
        entry.insert(u"auth-provider",
                     QJsonObject{{u"name"_s, u"oidc"_s},
                                 {u"config"_s, QJsonObject{{u"id-token"_s, user.oidcIdToken}}}});
    }

    QJsonObject extra;
    for (const auto &[key, values] : impersonation.extra.asKeyValueRange())
        extra.insert(key, QJsonArray::fromStringList(values));
    setIfAny(entry, u"as", impersonation.user);
    setIfAny(entry, u"as-uid", impersonation.uid);
    setIfAny(entry, u"as-groups", QJsonArray::fromStringList(impersonation.groups));
    setIfAny(entry, u"as-user-extra", extra);
    return entry;
}

QByteArray toKubeconfig(const std::vector<Context> &contexts, const QString &current)
{
    QJsonArray clusters;
    QJsonArray users;
    QJsonArray links;
    for (const Context &context : contexts) {
        const auto named = [&](const QString &field, const QJsonObject &entry) {
            return QJsonObject{{u"name"_s, context.name}, {field, entry}};
        };
        QJsonObject link{{u"cluster"_s, context.name}, {u"user"_s, context.name}};
        setIfAny(link, u"namespace", context.defaultNamespace);
        clusters.append(named(u"cluster"_s, toEntry(context.cluster)));
        users.append(named(u"user"_s, toEntry(context.user, context.impersonation)));
        links.append(named(u"context"_s, link));
    }

    return toYaml(QJsonObject{{u"apiVersion"_s, u"v1"_s},
                              {u"kind"_s, u"Config"_s},
                              {u"current-context"_s, current},
                              {u"clusters"_s, clusters},
                              {u"users"_s, users},
                              {u"contexts"_s, links}});
}

} // namespace batchscope
