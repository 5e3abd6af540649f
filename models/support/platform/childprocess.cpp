#include "models/support/platform/childprocess.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>

#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace batchscope {
namespace {

/// What `kill` takes for each running child, or 0. A signal handler may not lock or allocate, hence the
/// array.
std::array<std::atomic_int, 1024> running{};

void killChildrenAndEnd(int signal)
{
    for (const std::atomic_int &entry : running) {
        if (const int target = entry; target != 0)
            ::kill(target, SIGKILL);
    }
    (void)std::signal(signal, SIG_DFL);
    (void)std::raise(signal);
}

void handleEndingSignals()
{
    for (const int signal : {SIGTERM, SIGINT, SIGHUP}) {
        // `nohup` ignores a signal, and `serve` has a handler of its own, after which it ends in good order.
        struct sigaction present = {};
        if (::sigaction(signal, nullptr, &present) == 0 && present.sa_handler == SIG_DFL)
            (void)std::signal(signal, killChildrenAndEnd);
    }
}

} // namespace

ChildProcess::ChildProcess(Terminal terminal) : m_terminal(terminal)
{
    static std::once_flag once;
    std::call_once(once, handleEndingSignals);

    if (terminal == Terminal::Shared)
        setInputChannelMode(ForwardedInputChannel);
    else
        setStandardInputFile(nullDevice());
    setChildProcessModifier([terminal] {
        if (terminal == Terminal::None)
            ::setsid();
#ifdef __linux__
        // This covers SIGKILL, a crash, and a signal that comes before the child is in the list.
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    });
}

bool ChildProcess::launch(const QString &program, const QStringList &arguments)
{
    start(program, arguments);
    if (!waitForStarted())
        return false;
    const auto id = int(processId());
    for (std::atomic_int &entry : running) {
        if (int unused = 0; entry.compare_exchange_strong(unused, m_terminal == Terminal::None ? -id : id)) {
            m_entry = &entry;
            break;
        }
    }
    return true;
}

ChildProcess::~ChildProcess()
{
    const auto id = pid_t(processId());
    if (id > 0 && m_terminal == Terminal::None)
        ::killpg(id, SIGKILL);
    kill();
    if (m_entry)
        *m_entry = 0;
    if (state() != NotRunning)
        waitForFinished();
}

} // namespace batchscope
