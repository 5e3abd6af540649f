#include "models/credentials/platform.h"

#include "models/support/text.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusReply>
#include <QDBusVariant>
#include <QProcess>

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace batchscope {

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

bool isKeychainLocked()
{
    constexpr int patienceMs = 2000;
    QDBusMessage question = QDBusMessage::createMethodCall(u"org.freedesktop.secrets"_s,
                                                           u"/org/freedesktop/secrets/aliases/default"_s,
                                                           u"org.freedesktop.DBus.Properties"_s, u"Get"_s);
    question << u"org.freedesktop.Secret.Collection"_s << u"Locked"_s;
    const QDBusReply<QDBusVariant> answer =
        QDBusConnection::sessionBus().call(question, QDBus::Block, patienceMs);
    return answer.isValid() && answer.value().variant().toBool();
}

} // namespace batchscope
