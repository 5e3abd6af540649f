#pragma once

#include "models/support/result.h"

#include <QByteArray>

#include <atomic>
#include <mutex>
#include <optional>

namespace batchscope {

/// Passes a log from the thread that reads it to the thread that shows it. It holds at most
/// `limits::logBytesShown`, and drops the oldest bytes if they are not taken fast enough.
class LogFeed
{
public:
    struct Piece {
        QByteArray lines;
        qint64 skippedBytes = 0;         ///< The bytes that were dropped just before `lines`.
        std::optional<Result<void>> end; ///< Set once nothing more will come.
    };

    void append(std::string_view bytes);
    /// Marks the end of the log. Only the first call has an effect.
    void finish(const Result<void> &outcome);
    /// Removes and returns whole lines, up to `mostBytes`. A first line that is longer is returned whole.
    Piece take(qsizetype mostBytes);

    /// Tells the reader that nobody wants more.
    void close() { m_isClosed = true; }
    bool isClosed() const { return m_isClosed; }

private:
    std::mutex m_mutex;
    QByteArray m_pending;
    qint64 m_skipped = 0;
    std::optional<Result<void>> m_end;
    std::atomic<bool> m_isClosed = false;
};

} // namespace batchscope
