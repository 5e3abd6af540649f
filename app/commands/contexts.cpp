#include "app/commands/console.h"
#include "app/commands/reading.h"
#include "models/credentials/importing.h"
#include "models/credentials/sharing.h"
#include "models/support/format.h"
#include "models/support/platform/posix.h"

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
    TextTable table{.rows = {{{}, tr("NAME"), tr("SERVER"), tr("STORED")}}, .nameColumn = 1};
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
    return printResult(format == OutputFormat::Json ? toJsonText(QJsonDocument(array))
                                                    : table.render().toUtf8());
}

ExitStatus import(const QString &path, const Invocation &invocation, const Workspace &workspace)
{
    const PluginTrust trust =
        invocation.parser.isSet(u"trust-exec"_s) ? PluginTrust::Given : PluginTrust::Withheld;
    const Result<Kubeconfig> file = readForImport(path, invocation.contexts.value(0));
    if (!file)
        return failure(file.error().message);
    const Result<std::vector<ImportOutcome>> outcomes =
        awaitKeychain(invocation, [file, trust, store = workspace.store] {
            return Result<std::vector<ImportOutcome>>(importContexts(file->contexts, trust, store));
        });
    if (!outcomes)
        return failure(outcomes.error().message);

    // Fail if any context was not imported, because the operator's next step is often to delete the file.
    ExitStatus status = ExitStatus::Done;
    QString text;
    for (size_t i = 0; const auto &[name, storedAs, expires] : *outcomes) {
        const Context &context = file->contexts.at(i++);
        const std::optional<QString> command = commandToTrust(context);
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
        if (*storedAs != name && !keychainEntryNamedBy(context.user))
            text += tr("  Its own name was taken by an earlier import, with another file, server, CA or "
                       "user. Forget that one if you no longer need it.\n");
        if (command)
            text += tr("  It signs in by running: %1\n").arg(*command);
        if (expires)
            text += tr("  Its credential is valid only until %1.\n").arg(formatTime(*expires));
    }
    if (const Result<void> kept = keepCurrent(*file, *outcomes, workspace.loadDirectory(), workspace.choices);
        !kept)
        warn(kept.error().message);
    return std::max(status, printResult(text.toUtf8()));
}

ExitStatus use(const QString &name, const Workspace &workspace)
{
    const ContextDirectory directory = workspace.loadDirectory();
    const Result<KnownContext> known = workspace.choose(directory, name);
    if (!known)
        return failure(known.error().message);
    if (workspace.demoOnly)
        return wrongUsage(tr("contexts use does not go with --demo."));
    const Result<void> saved = workspace.choices.change([&](Choices &choices) {
        choices.current = known->asChoice();
        choices.lastOpened = {};
    });
    if (!saved)
        return failure(saved.error().message);
    if (directory.isCurrentFromKubeconfig && directory.currentContext != known->name)
        return printResult(tr("\"%1\" will be current where no kubeconfig names a context. Yours names "
                              "\"%2\", which stays current.\n")
                               .arg(plainLine(known->name), plainLine(directory.currentContext))
                               .toUtf8());
    return printResult(tr("\"%1\" is now the current context.\n").arg(plainLine(known->name)).toUtf8());
}

/// Finds an imported context by the name that `list` shows, or else by its name in the keychain.
Result<KnownContext> findImported(const QString &name, const ContextDirectory &directory)
{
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

ExitStatus forget(const QString &name, const Invocation &invocation, const Workspace &workspace)
{
    const ContextDirectory directory = workspace.loadDirectory();
    const Result<KnownContext> known = findImported(name, directory);
    if (!known)
        return failure(known.error().message);
    const QString entry = known->stored->name;
    for (const KnownContext &other : directory.contexts) {
        if (entry != name && other.stored && other.stored->name == name)
            return failure(tr("\"%1\" may mean two imports, so none was removed. Name \"%2\" for the one of "
                              "your kubeconfig, or \"%3\" for the other.")
                               .arg(name, entry, other.name));
    }
    const ContextStore &store = workspace.store;
    const Result<QString> loss =
        awaitKeychain(invocation, [known, store] { return Result<QString>(describeLoss(*known, store)); });
    if (!loss)
        return failure(tr("\"%1\" was not removed. %2").arg(entry, loss.error().message));

    const bool asks = !loss->isEmpty() && standardInputIsTerminal() && !invocation.parser.isSet(u"yes"_s);
    if (asks && !confirm(tr("Forgetting \"%1\" destroys %2, for good. Forget it?").arg(entry, *loss)))
        return failure(tr("\"%1\" stays in the keychain.").arg(entry));
    const Result<void> forgotten = awaitKeychain(invocation, [entry, store] { return store.forget(entry); });
    if (!forgotten)
        return failure(tr("\"%1\" was not removed. %2").arg(entry, forgotten.error().message));
    const QString consequence = loss->isEmpty() ? tr("It held no secret that a kubeconfig does not.")
                                                : tr("That was %1, which is now lost.").arg(*loss);
    return printResult(
        tr("Removed \"%1\" from the keychain. %2\n").arg(plainLine(entry), consequence).toUtf8());
}

Result<Context> readForExport(const KnownContext &known, const Invocation &invocation,
                              const ContextStore &store)
{
    // The work owns the list, since it may outlast the wait.
    const auto warnings = std::make_shared<QStringList>();
    Result<Context> stored =
        awaitKeychain(invocation, [=] { return readFreshCopy(known, store, *warnings); });
    if (stored)
        std::ranges::for_each(*warnings, warn);
    return stored;
}

/// Prints a kubeconfig without secrets for the named contexts. With no names, it covers every imported
/// context.
ExitStatus exportContexts(QStringList names, const Invocation &invocation, const Workspace &workspace)
{
    const ContextDirectory directory = workspace.loadDirectory();
    if (names.isEmpty()) {
        for (const KnownContext &known : directory.contexts) {
            if (known.stored)
                names.append(known.name);
            else
                warn(tr("\"%1\" is not in the keychain, and is left out.").arg(known.name));
        }
    }
    if (names.isEmpty())
        return failure(
            tr("No context is in the keychain. \"batchscope contexts import FILE\" puts one there."));

    std::vector<Context> contexts;
    for (const QString &name : std::as_const(names)) {
        const Result<Context> stored = findImported(name, directory).and_then([&](const KnownContext &known) {
            return readForExport(known, invocation, workspace.store);
        });
        if (!stored)
            return failure(stored.error().message);
        if (std::ranges::count(contexts, stored->name, &Context::name) == 0)
            contexts.push_back(*stored);
    }
    const Result<ExportedKubeconfig> kubeconfig =
        exportKubeconfig(contexts, directory.currentKeychainName(), QCoreApplication::applicationFilePath());
    if (!kubeconfig)
        return failure(kubeconfig.error().message);
    std::ranges::for_each(kubeconfig->caveats, warn);
    return printResult(kubeconfig->text);
}

ExitStatus runContexts(const Invocation &invocation, const Workspace &workspace)
{
    const QString action = invocation.arguments.value(0, u"list"_s);
    const QStringList arguments = invocation.arguments.mid(1);
    if (action == u"list")
        return arguments.isEmpty() ? list(invocation, workspace)
                                   : wrongUsage(tr("contexts list takes no argument."));
    if (action == u"export") {
        if (arguments.isEmpty() != invocation.parser.isSet(u"all"_s))
            return wrongUsage(tr("contexts export needs either the names of contexts, or --all."));
        return exportContexts(arguments, invocation, workspace);
    }
    if (action != u"import" && action != u"use" && action != u"forget")
        return wrongUsage(tr("contexts takes list, import, use, forget or export, not \"%1\".").arg(action));
    if (arguments.size() > 1)
        return wrongUsage(tr("Unexpected argument \"%1\".").arg(arguments.last()));
    if (arguments.value(0).isEmpty())
        return wrongUsage(tr("contexts %1 needs %2.")
                              .arg(action, action == u"import" ? tr("a file") : tr("a context's name")));
    if (action == u"import")
        return import(arguments.first(), invocation, workspace);
    return action == u"use" ? use(arguments.first(), workspace)
                            : forget(arguments.first(), invocation, workspace);
}

} // namespace

Command contextsCommand()
{
    return {
        .name = u"contexts"_s,
        .usage =
            tr("contexts list [-o table|json] | import FILE [--trust-exec] | use NAME | forget NAME [--yes]\n"
               "       batchscope contexts export NAME... | export --all"),
        .summary =
            tr("List contexts, and move their credentials in and out of the keychain.\n"
               "import takes every context of the file, or the one that --context names.\n"
               "use makes a context current where no kubeconfig names one, and changes no kubeconfig.\n"
               "export prints a kubeconfig without secrets, for kubectl, helm and k9s."),
        .options = {outputOption(),
                    {u"trust-exec"_s, tr("Agree that the imported file's exec plugins may run.")},
                    {u"yes"_s, tr("Forget the last copy of a secret without a question.")},
                    {u"all"_s, tr("Export every context that is in the keychain.")}},
        .mostArguments = std::numeric_limits<qsizetype>::max(),
        .run = runContexts};
}

} // namespace batchscope
