#pragma once

#include <QProcess>

#include <atomic>

namespace batchscope {

/// A process that does not outlive us. It is killed with this object, and when SIGTERM, SIGINT or SIGHUP ends
/// the program. Made, started and destroyed on one thread.
class ChildProcess : public QProcess
{
public:
    enum class Terminal {
        Shared, ///< The child reads our standard input.
        /// The child has a session of its own, so it cannot prompt, and its own children are killed with it.
        None,
    };

    explicit ChildProcess(Terminal terminal);
    ~ChildProcess() override;
    Q_DISABLE_COPY_MOVE(ChildProcess)

    /// Starts the program, and returns whether it has started.
    bool launch(const QString &program, const QStringList &arguments);

private:
    Terminal m_terminal;
    std::atomic_int *m_entry = nullptr; ///< The child's slot in the list that the signal handler reads.
};

} // namespace batchscope
