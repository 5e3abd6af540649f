#include "app/commands/commandline.h"

#include "app/commands/console.h"
#include "models/api/requestlog.h"
#include "models/support/kubenames.h"
#include "models/support/platform/freedesktop.h"
#include "models/support/platform/posix.h"

#include <QApplication>
#include <QCommandLineParser>

namespace batchscope {
namespace {

std::vector<Command> allCommands()
{
    return {windowCommand(), reportCommand(),       explainCommand(),    whatIfCommand(),  exportCommand(),
            doctorCommand(), contextsCommand(),     credentialCommand(), metricsCommand(), serveCommand(),
            usageCommand(),  integrationsCommand(), activityCommand()};
}

QList<QCommandLineOption> commonOptions()
{
    return {{u"kubeconfig"_s, tr("Read this file, instead of KUBECONFIG or ~/.kube/config."), u"FILE"_s},
            {u"context"_s, tr("Use this context, instead of the current one."), u"NAME"_s},
            {{u"n"_s, u"namespace"_s},
             tr("Narrow jobs to these namespaces. May repeat, or be a list."),
             u"NAME"_s},
            {u"demo"_s, tr("Use simulated clusters.")},
            {u"timeout"_s, tr("Wait this long at most, such as 30s."), u"TIME"_s},
            {u"strict"_s, tr("Exit with 1 if any cluster or source failed.")},
            {{u"v"_s, u"verbose"_s}, tr("Log each request, its status and its time to standard error.")},
            {{u"h"_s, u"help"_s}, tr("Show this help.")},
            {u"version"_s, tr("Show the version.")}};
}

QString describe(const QList<QCommandLineOption> &options)
{
    TextTable table;
    for (const QCommandLineOption &option : options) {
        QStringList flags;
        for (const QString &name : option.names())
            flags.append((name.size() == 1 ? u"-"_s : u"--"_s) + name);
        table.rows.append({flags.join(u", ") + u' ' + option.valueName(), option.description()});
    }
    return table.render(u"  "_s);
}

QString helpFor(const Command &command)
{
    QString help = tr("Usage: batchscope %1\n\n%2\n\n").arg(command.usage, command.summary);
    if (command.name.isEmpty()) {
        TextTable table;
        for (const Command &other : allCommands()) {
            if (!other.name.isEmpty())
                table.rows.append({other.name, other.summary.section(u'\n', 0, 0)});
        }
        help += tr("Commands:\n%1\n").arg(table.render(u"  "_s));
    }
    return help + tr("Options:\n%1").arg(describe(command.options + commonOptions()));
}

/// The first word that is not an option or an option's value.
QString commandNameIn(const QStringList &arguments)
{
    QCommandLineParser parser;
    parser.addOptions(commonOptions());
    QSet<QStringList> added;
    for (const Command &command : allCommands()) {
        for (const QCommandLineOption &option : command.options) {
            if (!added.contains(option.names()))
                parser.addOption(option);
            added.insert(option.names());
        }
    }
    (void)parser.parse(arguments);
    return parser.positionalArguments().value(0);
}

Result<Invocation> interpret(const QCommandLineParser &parser, const Command &command)
{
    const Result<QStringList> namespaces = parseNamespaces(parser.values(u"namespace"_s).join(u','));
    if (!namespaces)
        return fail(namespaces.error());
    Invocation invocation{.parser = parser,
                          .arguments = parser.positionalArguments().mid(1),
                          .contexts = parser.values(u"context"_s),
                          .namespaces = *namespaces,
                          .strict = parser.isSet(u"strict"_s)};
    invocation.contexts.removeDuplicates();
    if (invocation.contexts.size() > 1 && !command.takesSeveralContexts)
        return fail(
            tr("Only report, export, usage, integrations, activity and serve take more than one --context."));
    if (command.takesSeveralContexts) {
        invocation.group = parser.value(u"group"_s);
        invocation.isFleet = parser.isSet(u"all-contexts"_s) || parser.isSet(u"group"_s);
    }
    if (invocation.isFleet && !invocation.contexts.isEmpty())
        return fail(tr("--context does not go with --all-contexts or --group."));
    if (invocation.arguments.size() > command.mostArguments)
        return fail(tr("Unexpected argument \"%1\".").arg(invocation.arguments.last()));

    if (parser.optionNames().contains(u"team-label")) {
        if (const Result<void> key = checkLabelKey(parser.value(u"team-label"_s)); !key)
            return fail(key.error());
    }
    if (parser.isSet(u"timeout"_s)) {
        invocation.timeout = parseDuration(parser.value(u"timeout"_s));
        if (!(invocation.timeout > 0s) || invocation.timeout > 24h)
            return fail(tr("--timeout takes a time such as 30s or 2m, up to 24h, not \"%1\".")
                            .arg(parser.value(u"timeout"_s)));
        invocation.deadline.setRemainingTime(*invocation.timeout);
    }
    return invocation;
}

std::unique_ptr<QCoreApplication> makeApplication(Graphics graphics, char **argv)
{
    // Qt gets none of the arguments, so that a context named "-style" is only that.
    static int one = 1;
    if (graphics == Graphics::None)
        return std::make_unique<QCoreApplication>(one, argv);
    if (graphics == Graphics::Window)
        return std::make_unique<QApplication>(one, argv);

    silenceRuntimeFolderWarning();
    // Choose the offscreen platform by arguments. Environment variables would be inherited by a browser that
    // an exec plugin starts.
    static std::array<std::string, 4> words{"-platform", "offscreen", "-platformtheme", "offscreen"};
    static std::array arguments{argv[0], words[0].data(), words[1].data(), words[2].data(), words[3].data()};
    static int count = int(arguments.size());
    return std::make_unique<QApplication>(count, arguments.data());
}

void logRequestsToStandardError()
{
    // Print the lines directly, because some builds of Qt would send them to the system's journal.
    static const QtMessageHandler printOthers =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext &context, const QString &message) {
            if (qstrcmp(context.category, requestLogging().categoryName()) == 0)
                warn(message);
            else
                printOthers(type, context, message);
        });
    QLoggingCategory::setFilterRules(
        u"%1.info=true"_s.arg(QLatin1StringView(requestLogging().categoryName())));
}

} // namespace

ExitStatus runCommandLine(int argc, char **argv)
{
    QStringList arguments;
    for (int i = 0; i < argc; ++i)
        arguments.append(QString::fromLocal8Bit(argv[i]));

    const std::vector<Command> commands = allCommands();
    const QString name = commandNameIn(arguments);
    const auto command = std::ranges::find(commands, name, &Command::name);
    if (command == commands.end())
        return wrongUsage(tr("There is no command \"%1\".").arg(name));

    QCommandLineParser parser;
    parser.addOptions(command->options + commonOptions());
    if (!parser.parse(arguments))
        return wrongUsage(parser.errorText());
    if (parser.isSet(u"help"_s))
        return printResult(helpFor(*command).toUtf8());
    if (parser.isSet(u"version"_s))
        return printResult("batchscope " + productVersion().toUtf8() + '\n');
    Result<Invocation> invocation = interpret(parser, *command);
    if (!invocation)
        return wrongUsage(invocation.error().message);
    // Check for a display first, because Qt aborts without one.
    if (command->graphics == Graphics::Window && !hasDisplay())
        return failure(
            tr("There is no display for the window. The commands report, export and doctor need none."));

    const std::unique_ptr<QCoreApplication> application = makeApplication(command->graphics, argv);
    QCoreApplication::setApplicationName(u"batchscope"_s);
    if (parser.isSet(u"verbose"_s))
        logRequestsToStandardError();
    // When input is piped into kubectl, only the standard error of `credential` is still a terminal.
    const bool isAttended =
        standardInputIsTerminal() || (command->name == u"credential" && standardErrorIsTerminal());
    if (command->graphics != Graphics::Window && !isAttended)
        Keychain::forbidPrompts();

    Workspace workspace{.kubeconfig = KubeconfigPaths::choose(parser.value(u"kubeconfig"_s)),
                        .demoOnly = parser.isSet(u"demo"_s)};
    if (workspace.demoOnly)
        workspace.demo = std::make_shared<Demo>();
    if (command->warnsOfMistakes)
        std::ranges::for_each(workspace.mistakes(), warn);
    return command->run(*invocation, workspace);
}

} // namespace batchscope
