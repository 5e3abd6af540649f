#include "models/support/platform/posix.h"

#include "models/support/platform/childprocess.h"
#include "models/support/text.h"

#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#ifdef __GLIBC__
#include <malloc.h>

#include <ctime>
#endif

namespace batchscope {

bool standardErrorIsTerminal()
{
    return isatty(STDERR_FILENO) != 0;
}

std::optional<int> terminalWidth()
{
    constexpr int usual = 80;
    winsize size{};

    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
        return std::nullopt;
    return size.ws_col > 0 ? size.ws_col : usual;
}

void surviveClosedPipes()
{
    (void)std::signal(SIGPIPE, SIG_IGN);
}

bool standardInputIsTerminal()
{
    return isatty(STDIN_FILENO) == 1;
}

QString pathOrStandardInput(const QString &path)
{
    return path == u"-" ? u"/dev/stdin"_s : path;
}

QStringList loginShellPath()
{
    constexpr int patienceMs = 3000;
    ChildProcess shell(ChildProcess::Terminal::None);
    shell.setStandardErrorFile(QProcess::nullDevice());
    // Interactive too, since most people set PATH in .bashrc or .zshrc. `env` reads alike in every shell.
    if (shell.launch(qEnvironmentVariable("SHELL", u"/bin/sh"_s),
                     {u"-l"_s, u"-i"_s, u"-c"_s, u"echo; env"_s}))
        shell.waitForFinished(patienceMs);

    for (const QByteArray &line : shell.readAllStandardOutput().split('\n')) {
        if (line.startsWith("PATH="))
            return QString::fromLocal8Bit(line).section(u'=', 1).split(u':', Qt::SkipEmptyParts);
    }
    return {};
}

std::chrono::milliseconds timeSinceBoot()
{
    timespec time{};
    clock_gettime(CLOCK_BOOTTIME, &time);
    return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::seconds(time.tv_sec) +
                                                                 std::chrono::nanoseconds(time.tv_nsec));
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

void returnLargeBlocksAtOnce()
{
#ifdef __GLIBC__
    constexpr int large = 256 * 1024;
    mallopt(M_MMAP_THRESHOLD, large);
    // That also fixes the threshold for trimming at 128 KiB, so a heap would shrink and grow with each read.
    // Each thread's heap keeps up to this much.
    constexpr int spare = 1024 * 1024;
    mallopt(M_TRIM_THRESHOLD, spare);
#endif
}

std::chrono::milliseconds processorTimeOfThread()
{
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::seconds(used.tv_sec) +
                                                                 std::chrono::nanoseconds(used.tv_nsec));
}

} // namespace batchscope
