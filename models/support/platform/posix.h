#pragma once

#include <QStringList>

#include <chrono>
#include <optional>

/// All that is specific to POSIX.
namespace batchscope {

bool standardInputIsTerminal();
bool standardErrorIsTerminal();
/// The path itself, or for "-" a path from which standard input can be read.
QString pathOrStandardInput(const QString &path);
/// The terminal's width in characters. Empty if standard output is not a terminal.
std::optional<int> terminalWidth();
/// Makes a write to a pipe whose reader has gone fail with EPIPE, instead of ending the program.
void surviveClosedPipes();

/// The PATH that the user's terminal has, which a desktop's launcher often lacks. Takes up to 3 s.
QStringList loginShellPath();

/// A monotonic time that keeps counting while the computer sleeps.
std::chrono::milliseconds timeSinceBoot();

/// Two sockets that are connected to each other and to nothing else.
std::optional<std::pair<qintptr, qintptr>> makeSocketPair();

/// Whether SIGINT or SIGTERM has arrived. The first call installs the handlers, after which those signals do
/// not end the program.
bool isAskedToStop();

/// Lets a server bind the port that it has just left, without letting a second server share the port.
void allowQuickRestart(int socket);
/// Raises a listening socket's backlog to the system's maximum.
void allowLongestBacklog(int socket);

/// A program and its arguments that run a line of shell.
QStringList shellCommand(const QString &line);

/// Lowers the calling thread's priority. Does nothing except on Linux, where each thread has its own.
void yieldToOtherThreads();
/// Gives freed heap memory back to the system. glibc would otherwise keep the memory of a peak for good.
void returnFreeMemory();
/// Makes glibc give large blocks back to the system as soon as they are freed. By default it raises its
/// threshold for that whenever a large block is freed, and so keeps ever larger blocks.
void returnLargeBlocksAtOnce();

std::chrono::milliseconds processorTimeOfThread();

} // namespace batchscope
