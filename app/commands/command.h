#pragma once

#include "models/session/workspace.h"
#include "models/support/period.h"

#include <QCommandLineParser>
#include <QDeadlineTimer>

namespace batchscope {

enum class ExitStatus { Done = 0, Failed = 1, WrongUsage = 2 };

/// The arguments, with the options that every command takes already checked.
struct Invocation {
    const QCommandLineParser &parser;
    QStringList arguments; ///< The positional arguments after the command's name.
    QStringList contexts;
    QStringList namespaces;
    bool isFleet = false; ///< Whether --all-contexts or --group was given.
    QString group;
    bool strict = false;
    std::optional<Duration> timeout;
    QDeadlineTimer deadline = QDeadlineTimer::Forever;
};

enum class Graphics { None, Offscreen, Window };

struct Command {
    QString name; ///< Empty for the window.
    QString usage;
    QString summary;
    QList<QCommandLineOption> options;
    qsizetype mostArguments = 0;
    bool takesSeveralContexts = false;
    Graphics graphics = Graphics::None;
    /// False for a command that reads no settings, or tells of their mistakes in its own way.
    bool warnsOfMistakes = true;
    ExitStatus (*run)(const Invocation &, const Workspace &) = nullptr;
};

Command windowCommand();
Command reportCommand();
Command explainCommand();
Command whatIfCommand();
Command exportCommand();
Command doctorCommand();
Command contextsCommand();
Command credentialCommand();
Command metricsCommand();
Command serveCommand();
Command usageCommand();
Command integrationsCommand();
Command activityCommand();

enum class OutputFormat { Table, Json, Csv };
QCommandLineOption outputOption();
/// Reads --output. The command accepts the values of OutputFormat up to and including `last`.
Result<OutputFormat> outputFormatOf(const Invocation &invocation, OutputFormat last = OutputFormat::Json);

/// --all-contexts and --group.
QList<QCommandLineOption> fleetOptions();
/// --since and --until.
QList<QCommandLineOption> periodOptions();
QCommandLineOption teamLabelOption();
/// Returns the value of --team-label, or the preference if that option is not given.
QString teamLabelOf(const Invocation &invocation, const Workspace &workspace);
Result<Period> periodOf(const Invocation &invocation, const QString &sinceByDefault);
/// Whether --until names a time in the past.
bool endsInThePast(const Invocation &invocation);

struct Theme;
QCommandLineOption themeOption();
Result<const Theme *> themeOf(const Invocation &invocation, const Theme &byDefault);

} // namespace batchscope
