#pragma once

#include "models/support/result.h"

#include <QByteArray>

#include <atomic>
#include <mutex>
#include <optional>

namespace batchscope {

/// A log on its way from the thread that reads it to the one that shows it. It holds at most
/// `limits::logBytesShown`, and drops the oldest bytes when its taker falls behind.
class LogFeed
{
public:
    struct Piece {
        QByteArray lines;
        qint64 skippedBytes = 0;         ///< Just before those lines.
        std::optional<Result<void>> end; ///< Set once nothing more will come.
    };

    void append(std::string_view bytes);
    /// Only the first call counts.
    void finish(const Result<void> &outcome);
    /// Whole lines, of about that many bytes at most.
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
