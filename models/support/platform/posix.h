#pragma once

#include <QStringList>

#include <chrono>
#include <optional>

/// All that is specific to POSIX.
namespace batchscope {

bool standardInputIsTerminal();
bool standardErrorIsTerminal();
/// In characters. Nothing unless standard output is a terminal.
std::optional<int> terminalWidth();
/// From now on, a write to a pipe whose reader has gone fails with EPIPE, and does not end the program.
void surviveClosedPipes();

/// The PATH that the user's terminal has, which a desktop's launcher often lacks. Takes up to 3 s.
QStringList loginShellPath();

/// A time that nobody can set, and that goes on while the computer sleeps.
std::chrono::milliseconds timeSinceBoot();

/// Two sockets that are connected to each other and to nothing else.
std::optional<std::pair<qintptr, qintptr>> makeSocketPair();

/// From the first call on, SIGINT and SIGTERM only make this true.
bool isAskedToStop();

/// Lets a server start again on the port that it has just left, and no second one share it.
void allowQuickRestart(int socket);
/// For a listening socket.
void allowLongestBacklog(int socket);

/// A program and its arguments that run a line of shell.
QStringList shellCommand(const QString &line);

/// Lowers the calling thread's priority, where threads have their own.
void yieldToOtherThreads();
/// Where the allocator would otherwise keep a peak's worth for good.
void returnFreeMemory();
/// The allocator would otherwise keep ever larger blocks, once it has seen one freed.
void returnLargeBlocksAtOnce();

std::chrono::milliseconds processorTimeOfThread();

} // namespace batchscope
