#include "models/credentials/execplugin.h"

#include "models/kubeconfig/writer.h"
#include "models/support/format.h"
#include "models/support/limits.h"
#include "models/support/platform/childprocess.h"
#include "models/support/platform/posix.h"
#include "models/support/yaml.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QFileInfo>
#include <QJsonDocument>
#include <QProcess>
#include <QStandardPaths>

#include <cstdio>
#include <mutex>

namespace batchscope {
namespace {

constexpr int pollMs = 20;

std::timed_mutex oneAtATime;

/// Finds the command, and widens PATH in `environment` if only the login shell knows where it is.
Result<QString> locate(const ExecPlugin &plugin, QProcessEnvironment &environment)
{
    const QString hint = plainLine(plugin.installHint);
    if (plugin.command.contains(u'/')) {
        if (const QFileInfo file(plugin.command); file.isFile() && file.isExecutable())
            return plugin.command;
        return fail(tr("was not found, or is not executable. %1").arg(hint));
    }

    QStringList folders = qEnvironmentVariable("PATH").split(QDir::listSeparator(), Qt::SkipEmptyParts);
    QString program = QStandardPaths::findExecutable(plugin.command, folders);
    if (program.isEmpty()) {
        folders += loginShellPath();
        folders.removeDuplicates();
        environment.insert(u"PATH"_s, folders.join(QDir::listSeparator()));
        program = QStandardPaths::findExecutable(plugin.command, folders);
    }
    if (program.isEmpty())
        return fail(tr("was not found in %1. %2").arg(folders.join(QDir::listSeparator()), hint));
    return program;
}

QString execInfo(const ExecPlugin &plugin, const Cluster &cluster, bool interactive)
{
    QJsonObject spec{{u"interactive"_s, interactive}};
    if (plugin.provideClusterInfo) {
        QJsonObject entry = toEntry(cluster);
        entry.remove(u"extensions");
        entry.insert(u"config", cluster.execConfig);
        spec.insert(u"cluster", entry);
    }
    const QJsonObject info{
        {u"apiVersion"_s, plugin.apiVersion}, {u"kind"_s, u"ExecCredential"_s}, {u"spec"_s, spec}};
    return QString::fromUtf8(QJsonDocument(info).toJson(QJsonDocument::Compact));
}

/// Waits for the process and returns its standard output.
Result<QByteArray> collect(QProcess &process, const ExecPlugin &plugin, const PluginRun &run)
{
    QByteArray output;
    QByteArray errors;
    const auto said = [&] {
        const QString text = plainLine(redacted(QString::fromUtf8(errors), plugin.secrets()));
        return text.isEmpty() ? text : tr("It said: %1").arg(text);
    };

    const QDeadlineTimer deadline(run.timeout);
    for (bool running = true; running;) {
        running = !process.waitForFinished(pollMs) && process.state() != QProcess::NotRunning;
        output += process.readAllStandardOutput();
        const QByteArray newErrors = process.readAllStandardError();
        errors += newErrors;
        if (output.size() + errors.size() > limits::pluginOutputBytes)
            return fail(tr("wrote more than the limit of %1.").arg(formatBytes(limits::pluginOutputBytes)));
        if (run.hasTerminal)
            (void)std::fwrite(newErrors.constData(), 1, size_t(newErrors.size()), stderr);
        if (!newErrors.isEmpty() && run.onProgress)
            run.onProgress(said());
        if (running && (deadline.hasExpired() || run.stop.stop_requested()))
            return fail(tr("did not finish within %1. %2").arg(formatAge(run.timeout), said()));
    }
    if (process.exitStatus() != QProcess::NormalExit)
        return fail(tr("crashed. %1").arg(said()));
    if (process.exitCode() != 0)
        return fail(tr("failed with exit status %1. %2").arg(QString::number(process.exitCode()), said()));
    return output;
}

Result<Credential> decode(const QByteArray &output, const ExecPlugin &plugin)
{
    if (plugin.printsBareToken) {
        if (output.trimmed().isEmpty())
            return fail(tr("printed no token."));
        return Credential{.token = QString::fromUtf8(output.trimmed()), .expires = systemNow() + 10min};
    }
    // The output is never quoted: even a malformed one may hold a token.
    const Result<YamlNode::Pointer> document = parseYaml(output);
    if (!document || (*document)->type != YamlNode::Type::Map)
        return fail(tr("did not print an ExecCredential as JSON or YAML."));
    std::optional<Error> problem;
    const YamlValue answer(*document, &problem);
    const QString kind = answer[u"kind"].string();
    if (answer[u"apiVersion"].string() != plugin.apiVersion || (!kind.isEmpty() && kind != u"ExecCredential"))
        return fail(tr("did not answer with an ExecCredential of %1.").arg(plugin.apiVersion));

    const YamlValue status = answer[u"status"];
    const YamlValue expiry = status[u"expirationTimestamp"];
    Credential credential{.token = status[u"token"].string(),
                          .certificatePem = status[u"clientCertificateData"].string().toUtf8(),
                          .keyPem = status[u"clientKeyData"].string().toUtf8(),
                          .expires = parseRfc3339(expiry.string().toStdString())};
    if (expiry.exists() && !credential.expires)
        expiry.reject(tr("\"expirationTimestamp\" is not a time such as 2026-12-21T09:00:00Z"));
    if (problem)
        return fail(tr("gave an answer with a mistake in %1.").arg(problem->message));
    if (credential.certificatePem.isEmpty() != credential.keyPem.isEmpty())
        return fail(tr("returned only one of a certificate and its key."));
    if (credential.token.isEmpty() && credential.keyPem.isEmpty())
        return fail(tr("returned neither a token nor a certificate."));
    return credential;
}

/// An error's message continues the sentence "The exec plugin X …".
Result<Credential> execute(const ExecPlugin &plugin, const Cluster &cluster, const PluginRun &run)
{
    const bool interactive = run.hasTerminal && plugin.interactiveMode != InteractiveMode::Never;
    if (plugin.interactiveMode == InteractiveMode::Always && !interactive)
        return fail(tr("has interactiveMode: Always, and there is no terminal. Use IfAvailable, if it can."));

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    const Result<QString> program = locate(plugin, environment);
    if (!program)
        return fail(program.error());
    for (const auto &[name, value] : plugin.env.asKeyValueRange())
        environment.insert(name, value);
    environment.insert(u"KUBERNETES_EXEC_INFO"_s, execInfo(plugin, cluster, interactive));

    std::unique_lock turn(oneAtATime, std::defer_lock);
    // Plugins take turns, so that their browsers do not all open at once. The plugin ahead may be waiting for
    // a sign-in that never comes, so only a plugin that needs the terminal waits for more than a second.
    const QDeadlineTimer patience =
        interactive ? QDeadlineTimer(QDeadlineTimer::Forever) : QDeadlineTimer(1s);
    while (!turn.try_lock_for(Duration(pollMs)) && !patience.hasExpired()) {
        if (run.stop.stop_requested())
            return fail(tr("was not started."));
    }

    ChildProcess process(interactive ? ChildProcess::Terminal::Shared : ChildProcess::Terminal::None);
    process.setProcessEnvironment(environment);
    if (!process.launch(*program, plugin.args))
        return fail(tr("could not be started: %1.").arg(process.errorString()));
    return collect(process, plugin, run).and_then([&](const QByteArray &bytes) {
        return decode(bytes, plugin);
    });
}

} // namespace

Result<Credential> runExecPlugin(const ExecPlugin &plugin, const Cluster &cluster, const PluginRun &run)
{
    return execute(plugin, cluster, run).map_error([&](const Error &error) {
        const QString subject = plugin.printsBareToken
                                    ? tr("The token command")
                                    : tr("The exec plugin %1").arg(plainLine(plugin.command));
        return Error{ErrorKind::LoginRequired, tr("%1 %2").arg(subject, error.message.trimmed())};
    });
}

} // namespace batchscope
