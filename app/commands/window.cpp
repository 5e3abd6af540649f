#include "app/commands/command.h"
#include "app/commands/console.h"
#include "app/mainwindow.h"
#include "app/wallwindow.h"
#include "widgets/kit/theme.h"

#include <QApplication>
#include <QGuiApplication>
#include <QScreen>

namespace batchscope {
namespace {

ExitStatus runWindow(const Invocation &invocation, const Workspace &workspace)
{
    const Result<const Theme *> theme = themeOf(invocation, Theme::current());
    if (!theme)
        return wrongUsage(theme.error().message);

    const ContextDirectory directory = workspace.loadDirectory();
    const QString context = invocation.contexts.value(0);
    // Report a wrong --kubeconfig or --context in the terminal where it was typed, without opening the
    // window.
    if (directory.namedFileFailed)
        return failure(directory.problems.front().message);
    const Result<KnownContext> named = workspace.choose(directory, context);
    if (!named && !context.isEmpty())
        return failure(named.error().message);

    QGuiApplication::setDesktopFileName(u"batchscope"_s);
    QGuiApplication::setWindowIcon(applicationIcon());
    Session session(workspace, directory,
                    {.analysis = {invocation.namespaces},
                     .history = HistoryUse::Record,
                     .forecasts = true,
                     .yields = true,
                     .plugin = {.timeout = attendedPluginTimeout}});
    const QString wanted = context.isEmpty() ? context : named->name;
    if (invocation.parser.isSet(u"wall"_s)) {
        WallWindow wall(session, wanted, invocation.parser.isSet(u"theme"_s) ? **theme : Theme::dark());
        session.open(wanted);
        wall.setGeometry(wall.screen()->geometry());
        wall.showFullScreen();
        return QApplication::exec() == 0 ? ExitStatus::Done : ExitStatus::Failed;
    }

    MainWindow window(session, wanted, invocation.parser.isSet(u"theme"_s) ? *theme : nullptr);
    window.show();

    return QApplication::exec() == 0 ? ExitStatus::Done : ExitStatus::Failed;
}

} // namespace

Command windowCommand()
{
    return {.usage = tr("[COMMAND] [OPTIONS]"),
            .summary = tr(
                "A dashboard for Kubernetes batch and GPU clusters. With no command, it opens the window."),
            .options = {themeOption(),
                        {u"wall"_s, tr("Fill the screen with large pages in turn, for a wall display.")}},
            .graphics = Graphics::Window,
            .run = runWindow};
}

} // namespace batchscope
