#include "models/support/gzip.h"

#include "models/support/format.h"

#include <QBuffer>

#define ZLIB_CONST
#include <zlib.h>

namespace batchscope {

namespace {

constexpr qsizetype gzipChunkBytes = qsizetype(64) * 1024;

auto failAsDamagedGzip()
{
    return fail(tr("Its gzip data is damaged or cut short."));
}

} // namespace

bool isGzip(const QByteArray &bytes)
{
    return bytes.startsWith("\x1f\x8b");
}

GzipReader::GzipReader(QIODevice &packed) : m_packed(packed), m_stream(std::make_unique<z_stream>())
{
    constexpr int gzipWindow = 16 + MAX_WBITS;
    inflateInit2(m_stream.get(), gzipWindow);
}

GzipReader::~GzipReader()
{
    inflateEnd(m_stream.get());
}

Result<QByteArray> GzipReader::read(qsizetype maxBytes)
{
    z_stream &stream = *m_stream;
    QByteArray plain(maxBytes, Qt::Uninitialized);
    stream.next_out = reinterpret_cast<Bytef *>(plain.data());
    stream.avail_out = uInt(maxBytes);
    while (stream.avail_out > 0) {
        if (stream.avail_in == 0) {
            m_input = m_packed.read(gzipChunkBytes);
            stream.next_in = reinterpret_cast<const Bytef *>(m_input.constData());
            stream.avail_in = uInt(m_input.size());
        }
        const int state = inflate(&stream, Z_NO_FLUSH);
        if (state == Z_BUF_ERROR)
            break;
        if (state != Z_OK && state != Z_STREAM_END)
            return failAsDamagedGzip();
        m_isInStream = state == Z_OK;
        // Files that were appended to hold several streams.
        if (!m_isInStream)
            inflateReset(&stream);
    }
    plain.chop(stream.avail_out);
    return plain;
}

Result<void> GzipReader::finish() const
{
    if (m_isInStream)
        return failAsDamagedGzip();
    return {};
}

Result<QByteArray> gunzip(const QByteArray &bytes, qsizetype maxBytes)
{
    QBuffer packed;
    packed.setData(bytes);
    packed.open(QIODevice::ReadOnly);
    GzipReader reader(packed);
    QByteArray plain;
    while (plain.size() <= maxBytes) {
        Result<QByteArray> chunk = reader.read(gzipChunkBytes);
        if (!chunk)
            return chunk;
        if (chunk->isEmpty())
            return reader.finish().map([&plain] { return std::move(plain); });
        plain += *chunk;
    }
    return fail(tr("It unpacks to more than the limit of %1.").arg(formatBytes(double(maxBytes))));
}

} // namespace batchscope
