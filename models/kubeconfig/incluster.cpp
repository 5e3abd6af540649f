#include "models/kubeconfig/incluster.h"

#include "models/support/files.h"
#include "models/support/limits.h"

#include <QFileInfo>

namespace batchscope {

std::optional<Context> inClusterContext()
{
    const QString folder = u"/var/run/secrets/kubernetes.io/serviceaccount/"_s;
    const QString tokenFile = folder + u"token"_s;
    QUrl server(u"https://"_s);
    server.setHost(qEnvironmentVariable("KUBERNETES_SERVICE_HOST"));
    server.setPort(qEnvironmentVariableIntValue("KUBERNETES_SERVICE_PORT"));
    if (server.host().isEmpty() || server.port() <= 0 || !QFileInfo(tokenFile).isFile())
        return std::nullopt;

    const auto read = [&](const QString &name) {
        return readFile(folder + name, limits::credentialFileBytes);
    };
    const Result<QByteArray> authority = read(u"ca.crt"_s);
    // The token is read with each use, since the kubelet replaces it.
    return Context{.name = inClusterName,
                   .defaultNamespace =
                       QString::fromUtf8(read(u"namespace"_s).value_or(QByteArray()).trimmed()),
                   .sourceFile = folder + u"ca.crt"_s,
                   .userName = tr("this pod's ServiceAccount"),
                   .cluster = {.server = server, .caPem = authority.value_or(QByteArray())},
                   .user = {.tokenFile = tokenFile}};
}

} // namespace batchscope
