#pragma once

#include "models/support/result.h"

#include <QIODevice>

struct z_stream_s;

namespace batchscope {

bool isGzip(const QByteArray &bytes);

/// Unpacks gzip as it arrives, and takes no more from its device than it needs.
class GzipReader
{
public:
    explicit GzipReader(QIODevice &packed);
    Q_DISABLE_COPY_MOVE(GzipReader)
    ~GzipReader();

    /// Empty if the device has no more for now.
    Result<QByteArray> read(qsizetype maxBytes);
    /// For when the device has ended. It fails if that was in the middle of a stream.
    Result<void> finish() const;

private:
    QIODevice &m_packed;
    std::unique_ptr<z_stream_s> m_stream;
    QByteArray m_input;
    bool m_isInStream = false;
};

/// Refuses data that unpacks to more than `maxBytes`, as soon as it gets there.
Result<QByteArray> gunzip(const QByteArray &bytes, qsizetype maxBytes);

} // namespace batchscope
