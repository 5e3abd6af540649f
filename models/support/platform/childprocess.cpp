#include "models/support/platform/childprocess.h"

#include <QScopeGuard>

#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>

#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace batchscope {
namespace {

/// The argument to `kill` for each running child, or 0 for a free slot. This is a fixed array because a
/// signal handler may not lock or allocate.
std::array<std::atomic_int, 1024> running{};

/// The signal that is ending the program, or 0.
std::atomic_int endingSignal = 0;
/// The number of launches under way. Their children may be running without being in `running` yet.
std::atomic_int launching = 0;

/// If a signal has arrived, kills the children and ends the program. While launches are under way it does
/// nothing, and the last launch calls it again. A child that is not in `running` yet could otherwise leave
/// its own children behind.
void endIfSignalled()
{
    const int signal = endingSignal;
    if (signal == 0 || launching > 0)
        return;
    for (const std::atomic_int &entry : running) {
        if (const int target = entry; target != 0)
            ::kill(target, SIGKILL);
    }
    (void)std::signal(signal, SIG_DFL);
    (void)std::raise(signal);
}

void onEndingSignal(int signal)
{
    endingSignal = signal;
    endIfSignalled();
}

void handleEndingSignals()
{
    for (const int signal : {SIGTERM, SIGINT, SIGHUP}) {
        // Replace only the default action. `nohup` ignores SIGHUP, and `serve` has its own handler for a
        // clean shutdown.
        struct sigaction present = {};
        if (::sigaction(signal, nullptr, &present) == 0 && present.sa_handler == SIG_DFL)
            (void)std::signal(signal, onEndingSignal);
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
        // After SIGKILL or a crash, this ends the child itself, though not its children.
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    });
}

bool ChildProcess::launch(const QString &program, const QStringList &arguments)
{
    ++launching;
    const auto launched = qScopeGuard([] {
        --launching;
        endIfSignalled();
    });
    // Start nothing after a signal, since its handler may already have gone through `running`.
    if (endingSignal != 0)
        return false;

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
