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

/// What `kill` takes for each running child, or 0. A signal handler may not lock or allocate, hence the
/// array.
std::array<std::atomic_int, 1024> running{};

/// The signal that is ending the program, or 0.
std::atomic_int endingSignal = 0;
/// How many children may already run without being in the list.
std::atomic_int launching = 0;

/// A child that is not in the list yet could leave children of its own behind. So a signal waits for the
/// launches under way, and the last of them ends the program.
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
        // `nohup` ignores a signal, and `serve` has a handler of its own, after which it ends in good order.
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
    // The handler may have read the list already.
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
