#include "models/support/platform/posix.h"

#include "models/support/text.h"

#include <QProcess>

#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace batchscope {

bool standardErrorIsTerminal()
{
    return isatty(STDERR_FILENO) != 0;
}

bool standardInputIsTerminal()
{
    return isatty(STDIN_FILENO) == 1;
}

QStringList loginShellPath()
{
    constexpr int patienceMs = 3000;
    QProcess shell;
    shell.setStandardInputFile(QProcess::nullDevice());
    shell.setStandardErrorFile(QProcess::nullDevice());
    detachFromTerminal(shell);
    // Interactive too, since most people set PATH in .bashrc or .zshrc. `env` reads alike in every shell.
    shell.start(qEnvironmentVariable("SHELL", u"/bin/sh"_s), {u"-l"_s, u"-i"_s, u"-c"_s, u"echo; env"_s});
    shell.waitForFinished(patienceMs);
    endProcess(shell);

    for (const QByteArray &line : shell.readAllStandardOutput().split('\n')) {
        if (line.startsWith("PATH="))
            return QString::fromLocal8Bit(line).section(u'=', 1).split(u':', Qt::SkipEmptyParts);
    }
    return {};
}

void detachFromTerminal(QProcess &process)
{
    process.setChildProcessModifier([] { setsid(); });
}

void endProcess(QProcess &process)
{
    if (process.state() == QProcess::NotRunning)
        return;
    if (const auto id = pid_t(process.processId()); id > 0 && process.childProcessModifier())
        killpg(id, SIGKILL);
    process.kill();
    process.waitForFinished();
}

std::optional<std::pair<qintptr, qintptr>> makeSocketPair()
{
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends.data()) != 0)
        return std::nullopt;
    return std::pair(ends[0], ends[1]);
}

bool isAskedToStop()
{
    static std::atomic_bool asked = false;
    for (const int signal : {SIGINT, SIGTERM})
        (void)std::signal(signal, [](int) { asked = true; });
    return asked;
}

void allowQuickRestart(int socket)
{
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
}

void allowLongestBacklog(int socket)
{
    ::listen(socket, SOMAXCONN);
}

QStringList shellCommand(const QString &line)
{
    return {u"/bin/sh"_s, u"-c"_s, line};
}

void yieldToOtherThreads()
{
#ifdef __linux__
    constexpr int niceness = 5;
    (void)setpriority(PRIO_PROCESS, id_t(gettid()), getpriority(PRIO_PROCESS, 0) + niceness);
#endif
}

void returnFreeMemory()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

} // namespace batchscope
