#include "models/support/logfeed.h"

#include "models/support/limits.h"

namespace batchscope {

void LogFeed::append(std::string_view bytes)
{
    const std::scoped_lock lock(m_mutex);
    m_pending.append(bytes.data(), qsizetype(bytes.size()));
    if (m_pending.size() <= limits::logBytesShown)
        return;
    // Drop half of the buffer at once, so that a flood does not move the whole buffer for each chunk.
    const qsizetype from = m_pending.size() - limits::logBytesShown / 2;
    const qsizetype lineEnd = m_pending.indexOf('\n', from);
    const qsizetype cut = lineEnd < 0 || lineEnd - from > limits::logLineBytes ? from : lineEnd + 1;
    m_skipped += cut;
    m_pending = m_pending.sliced(cut);
}

void LogFeed::finish(const Result<void> &outcome)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_end)
        m_end = outcome;
}

LogFeed::Piece LogFeed::take(qsizetype mostBytes)
{
    const std::scoped_lock lock(m_mutex);
    qsizetype size =
        QByteArrayView(m_pending).first(std::min(mostBytes, m_pending.size())).lastIndexOf('\n') + 1;
    if (size == 0)
        size = m_pending.indexOf('\n') + 1;
    if (size == 0 && m_end)
        size = m_pending.size();
    // A progress bar may never end its line.
    if (size == 0 && m_pending.size() > limits::logLineBytes)
        size = m_pending.lastIndexOf('\r') + 1;
    Piece piece{m_pending.first(size), size > 0 ? std::exchange(m_skipped, 0) : 0};
    m_pending.remove(0, size);
    if (m_pending.isEmpty())
        piece.end = m_end;
    return piece;
}

} // namespace batchscope
