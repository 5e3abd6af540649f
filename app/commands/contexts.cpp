#include "app/commands/reading.h"
#include "app/console.h"
#include "models/credentials/importing.h"
#include "models/credentials/sharing.h"
#include "models/support/format.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>

namespace batchscope {
namespace {

ExitStatus list(const Invocation &invocation, const Workspace &workspace)
{
    const Result<OutputFormat> format = outputFormatOf(invocation);
    if (!format)
        return wrongUsage(format.error().message);
    const ContextDirectory directory = workspace.loadDirectory();
    for (const Error &problem : directory.problems)
        warn(problem.message);
    if (directory.namedFileFailed || (directory.contexts.empty() && !directory.problems.empty()))
        return ExitStatus::Failed;

    QJsonArray array;
    TextTable table{{{{}, tr("NAME"), tr("SERVER"), tr("STORED")}}};
    for (const KnownContext &context : directory.contexts) {
        const QString server = context.server().toString();
        const std::optional<Error> problem = context.problem();
        const bool current = context.name == directory.currentContext;
        array.append(QJsonObject{{u"name"_s, context.name},
                                 {u"server"_s, server.isEmpty() ? QJsonValue() : server},
                                 {u"stored"_s, context.stored.has_value()},
                                 {u"current"_s, current},
                                 {u"problem"_s, problem ? problem->message : QJsonValue()}});
        table.rows.append({current ? u"*"_s : QString(), context.name, server,
                           formatYesNo(context.stored.has_value()), problem ? problem->message : QString()});
    }
    return printResult(format == OutputFormat::Json ? QJsonDocument(array).toJson()
                                                    : table.render().toUtf8());
}

ExitStatus import(const QString &file, const Invocation &invocation, const ContextStore &store)
{
    const PluginTrust trust =
        invocation.parser.isSet(u"trust-exec"_s) ? PluginTrust::Given : PluginTrust::Withheld;
    const Result<std::vector<Context>> contexts = readForImport(file, invocation.contexts.value(0));
    if (!contexts)
        return failure(contexts.error().message);
    const Result<std::vector<ImportOutcome>> outcomes = awaitKeychain(invocation, [=] {
        return Result<std::vector<ImportOutcome>>(importContexts(*contexts, trust, store));
    });
    if (!outcomes)
        return failure(outcomes.error().message);

    // Any miss is a failure, because the next step is often to delete the file.
    ExitStatus status = ExitStatus::Done;
    QString text;
    for (size_t i = 0; const auto &[name, storedAs] : *outcomes) {
        const std::optional<QString> command = commandToTrust(contexts->at(i++));
        if (!storedAs) {
            const QString advice = command && trust == PluginTrust::Withheld
                                       ? tr("To agree to that, add --trust-exec.")
                                       : QString();
            status =
                failure(tr("\"%1\" was not imported. %2 %3").arg(name, storedAs.error().message, advice));
            continue;
        }
        text += *storedAs == name
                    ? tr("Imported \"%1\".\n").arg(plainLine(name))
                    : tr("Imported \"%1\" as \"%2\".\n").arg(plainLine(name), plainLine(*storedAs));
        if (command)
            text += tr("  It signs in by running: %1\n").arg(*command);
    }
    return std::max(status, printResult(text.toUtf8()));
}

/// By the name that `list` shows, else by its name in the keychain.
Result<KnownContext> findImported(const QString &name, const Workspace &workspace)
{
    const ContextDirectory directory = workspace.loadDirectory();
    if (const KnownContext *known = directory.find(name); known && known->stored)
        return *known;
    for (const KnownContext &known : directory.contexts) {
        if (known.stored && known.stored->name == name)
            return known;
    }
    for (const Error &problem : directory.problems)
        warn(problem.message);
    return fail(
        tr("No context \"%1\" is in the keychain. \"batchscope contexts import FILE\" puts one there.")
            .arg(name));
}

ExitStatus forget(const QString &entry, const Invocation &invocation, const ContextStore &store)
{
    const Result<void> forgotten = awaitKeychain(invocation, [=] { return store.forget(entry); });
    if (!forgotten)
        return failure(tr("\"%1\" was not removed. %2").arg(entry, forgotten.error().message));
    return printResult(tr("Removed \"%1\" from the keychain.\n").arg(plainLine(entry)).toUtf8());
}

ExitStatus exportContext(const KnownContext &known, const QString &entry, const Invocation &invocation,
                         const ContextStore &store)
{
    // The output may be about to replace the only other copy, so the keychain's must be current and readable.
    const Result<Context> stored = awaitKeychain(invocation, [=] {
        return resolveContext(known, store)
            .and_then([&](const ResolvedContext &resolved) { return refreshCopy(resolved, store); })
            .and_then([&] { return store.read(entry); });
    });
    const Result<QByteArray> kubeconfig = stored.and_then([](const Context &context) {
        return exportKubeconfig(context, QCoreApplication::applicationFilePath());
    });
    if (!kubeconfig)
        return failure(kubeconfig.error().message);
    if (!stored->cluster.proxy.userInfo().isEmpty())
        warn(tr("The proxy's user name and password are left out. kubectl needs them, in HTTPS_PROXY or in "
                "proxy-url."));
    return printResult(*kubeconfig);
}

ExitStatus run(const Invocation &invocation, const Workspace &workspace)
{
    const QString action = invocation.arguments.value(0, u"list"_s);
    const QString argument = invocation.arguments.value(1);
    if (action == u"list")
        return argument.isEmpty() ? list(invocation, workspace)
                                  : wrongUsage(tr("contexts list takes no argument."));
    if (action != u"import" && action != u"forget" && action != u"export")
        return wrongUsage(tr("contexts takes list, import, forget or export, not \"%1\".").arg(action));
    if (argument.isEmpty())
        return wrongUsage(tr("contexts %1 needs %2.")
                              .arg(action, action == u"import" ? tr("a file") : tr("a context's name")));
    if (action == u"import")
        return import(argument, invocation, workspace.store);

    const Result<KnownContext> known = findImported(argument, workspace);
    if (!known)
        return failure(known.error().message);
    const QString entry = known->stored->name;
    return action == u"forget" ? forget(entry, invocation, workspace.store)
                               : exportContext(*known, entry, invocation, workspace.store);
}

} // namespace

Command contextsCommand()
{
    return {.name = u"contexts"_s,
            .usage = tr("contexts list [-o json] | import FILE [--trust-exec] | forget NAME | export NAME"),
            .summary = tr("List contexts, and move their credentials in and out of the keychain.\n"
                          "import takes every context of the file, or the one that --context names.\n"
                          "export prints a kubeconfig without secrets, for kubectl, helm and k9s."),
            .options = {outputOption(),
                        {u"trust-exec"_s, tr("Agree that the imported file's exec plugins may run.")}},
            .mostArguments = 2,
            .run = run};
}

} // namespace batchscope
