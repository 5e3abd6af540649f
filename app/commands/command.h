#pragma once

#include "app/workspace.h"

#include <QCommandLineParser>
#include <QDeadlineTimer>

namespace batchscope {

enum class ExitStatus { Done = 0, Failed = 1, WrongUsage = 2 };

/// The arguments, with the options that every command takes already checked.
struct Invocation {
    const QCommandLineParser &parser;
    QStringList arguments; ///< After the command's name.
    QStringList contexts;
    QStringList namespaces;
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
    ExitStatus (*run)(const Invocation &, const Workspace &) = nullptr;
};

Command windowCommand();
Command reportCommand();
Command exportCommand();
Command doctorCommand();
Command contextsCommand();
Command credentialCommand();
Command metricsCommand();
Command serveCommand();

enum class OutputFormat { Table, Json, Csv };
QCommandLineOption outputOption();
/// `last` is the last of the formats that the command has.
Result<OutputFormat> outputFormatOf(const Invocation &invocation, OutputFormat last = OutputFormat::Json);

struct Theme;
QCommandLineOption themeOption();
Result<const Theme *> themeOf(const Invocation &invocation, const Theme &byDefault);

} // namespace batchscope
