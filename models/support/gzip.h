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

    /// Returns up to `maxBytes` of unpacked data. Empty if the device has no more data for the moment.
    Result<QByteArray> read(qsizetype maxBytes);
    /// Call this once the device has ended. Fails if the data ended in the middle of a gzip stream.
    Result<void> finish() const;

private:
    QIODevice &m_packed;
    std::unique_ptr<z_stream_s> m_stream;
    QByteArray m_input;
    bool m_isInStream = false;
};

/// Unpacks gzip data. Stops with an error as soon as the output exceeds `maxBytes`.
Result<QByteArray> gunzip(const QByteArray &bytes, qsizetype maxBytes);

} // namespace batchscope
