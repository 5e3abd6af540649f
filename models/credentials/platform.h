#pragma once

#include <QStringList>

#include <optional>

class QProcess;

/// All that is specific to POSIX and freedesktop.org.
namespace batchscope {

bool standardInputIsTerminal();

/// The PATH that the user's terminal has, which a desktop's launcher often lacks. Takes up to 3 s.
QStringList loginShellPath();

/// Gives the process a session of its own: it cannot prompt on our terminal, and ends with its children.
void detachFromTerminal(QProcess &process);

/// Kills the process if it still runs, with its children if it was detached, and waits for it.
void endProcess(QProcess &process);

/// Two sockets that are connected to each other and to nothing else.
std::optional<std::pair<qintptr, qintptr>> makeSocketPair();

/// From the first call on, SIGINT and SIGTERM only make this true.
bool isAskedToStop();

/// Asks the Secret Service, which does not prompt for that. False if there is none.
bool isKeychainLocked();

} // namespace batchscope
