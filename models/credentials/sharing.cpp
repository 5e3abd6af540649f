#include "models/credentials/sharing.h"

#include "models/credentials/credential.h"
#include "models/kubeconfig/entries.h"
#include "models/kubeconfig/writer.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QJsonDocument>

namespace batchscope {
namespace {

constexpr auto execVersion = "client.authentication.k8s.io/v1"_L1;
constexpr auto commandName = "credential"_L1;

Result<void> checkCanBeShared(const Context &stored)
{
    const User &user = stored.user;
    if (user.exec || !user.token.isEmpty() || !user.oidcIdToken.isEmpty() || !user.keyPem.isEmpty())
        return {};
    return fail(tr("\"%1\" has no token or client key, and an exec plugin can give kubectl nothing else.")
                    .arg(stored.name));
}

} // namespace

std::optional<QString> keychainEntryNamedBy(const User &user)
{
    if (!user.usesPlugin())
        return std::nullopt;
    const ExecPlugin &plugin = *user.exec;
    const bool isUs = QFileInfo(plugin.command).fileName() == u"batchscope" ||
                      plugin.command == QCoreApplication::applicationFilePath();
    if (!isUs || plugin.args.size() < 2 || plugin.args.first() != commandName)
        return std::nullopt;
    return plugin.args.last();
}

Result<void> checkBinding(const Context &stored, const Cluster &destination)
{
    if (stored.cluster.isSameServerAs(destination))
        return {};
    return fail(
        tr("The credentials stored as \"%1\" belong to %2, with the certificate authority that it had at the "
           "import. They are not sent to a context whose server or TLS settings differ.")
            .arg(stored.name, stored.cluster.server.toString()));
}

std::optional<QString> commandToTrust(const Context &context)
{
    if (context.problem() || !context.user.usesPlugin() || keychainEntryNamedBy(context.user))
        return std::nullopt;
    return context.user.exec->commandLine();
}

Result<void> checkCanBeExported(const Context &stored)
{
    // A context with no credential, such as one for kubectl proxy, has nothing to hide.
    return stored.user == User() ? Result<void>() : checkCanBeShared(stored);
}

Result<ExportedKubeconfig> exportKubeconfig(const std::vector<Context> &stored, const QString &current,
                                            const QString &program)
{
    QStringList caveats;
    std::vector<Context> exported = stored;
    for (Context &context : exported) {
        if (const Result<void> exportable = checkCanBeExported(context); !exportable)
            return fail(exportable.error());
        if (!context.cluster.proxy.userInfo().isEmpty())
            caveats.append(tr("The proxy's user name and password are left out of \"%1\". kubectl needs "
                              "them, in HTTPS_PROXY or in proxy-url.")
                               .arg(context.name));
        context.cluster.proxy.setUserInfo({});
        context.cluster.execConfig = {};
        if (context.user == User())
            continue;
        QStringList args{commandName, context.name};
        if (context.name.startsWith(u'-'))
            args.insert(1, u"--"_s);
        // With the cluster's details, `credential` can refuse a file that was edited to point elsewhere.
        context.user = {.exec = ExecPlugin{execVersion, program, args, {}, {}, true}};
    }
    // A guess among several would aim the operator's next kubectl command at another cluster.
    QString name = stored.size() == 1 ? stored.front().name : current;
    if (std::ranges::count(stored, name, &Context::name) == 0) {
        name.clear();
        caveats.append(
            tr("None of its contexts is current. Choose one with \"kubectl config use-context\"."));
    }
    return ExportedKubeconfig{toKubeconfig(exported, name), caveats};
}

Result<QByteArray> answerExecRequest(const Context &stored, const QByteArray &execInfo, const PluginRun &run)
{
    const Result<YamlNode::Pointer> document = parseYaml(execInfo);
    if (!document)
        return fail(tr("KUBERNETES_EXEC_INFO is not valid JSON."));
    std::optional<Error> problem;
    const YamlValue request(*document, &problem);
    const QString version = request[u"apiVersion"].string();
    const YamlValue cluster = request[u"spec"][u"cluster"];
    const Cluster destination = readClusterEntry(cluster, QDir::root()).cluster;
    if (problem)
        return fail(tr("KUBERNETES_EXEC_INFO is not an ExecCredential: %1.").arg(problem->message));

    return (cluster.exists() ? checkBinding(stored, destination) : Result<void>())
        .and_then([&] { return checkCanBeShared(stored); })
        .and_then([&] { return obtainCredential(stored, run); })
        .map([&](const Credential &credential) {
            QJsonObject status;
            if (!credential.token.isEmpty())
                status.insert(u"token", credential.token);
            if (!credential.keyPem.isEmpty()) {
                status.insert(u"clientCertificateData", QString::fromUtf8(credential.certificatePem));
                status.insert(u"clientKeyData", QString::fromUtf8(credential.keyPem));
            }
            if (credential.expires)
                status.insert(u"expirationTimestamp", toRfc3339(*credential.expires));
            const QJsonObject answer{{u"apiVersion"_s, version.isEmpty() ? QString(execVersion) : version},
                                     {u"kind"_s, u"ExecCredential"_s},
                                     {u"status"_s, status}};
            return QJsonDocument(answer).toJson();
        });
}

} // namespace batchscope
