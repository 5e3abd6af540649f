#include "models/support/gzip.h"

#include "models/support/format.h"

#include <QScopeGuard>

#define ZLIB_CONST
#include <zlib.h>

namespace batchscope {

bool isGzip(const QByteArray &bytes)
{
    return bytes.startsWith("\x1f\x8b");
}

Result<QByteArray> gunzip(const QByteArray &bytes, qsizetype maxBytes)
{
    constexpr int gzipWindow = 16 + MAX_WBITS;
    z_stream stream{};
    stream.next_in = reinterpret_cast<const Bytef *>(bytes.constData());
    stream.avail_in = uInt(bytes.size());
    int state = inflateInit2(&stream, gzipWindow);
    const auto release = qScopeGuard([&] { inflateEnd(&stream); });

    QByteArray plain;
    std::vector<char> chunk(size_t(256) * 1024);
    while (state == Z_OK) {
        stream.next_out = reinterpret_cast<Bytef *>(chunk.data());
        stream.avail_out = uInt(chunk.size());
        state = inflate(&stream, Z_NO_FLUSH);
        plain.append(chunk.data(), qsizetype(chunk.size() - stream.avail_out));
        if (plain.size() > maxBytes)
            return fail(tr("It unpacks to more than the limit of %1.").arg(formatBytes(double(maxBytes))));
        // Files that were appended to hold several streams.
        if (state == Z_STREAM_END && stream.avail_in > 0)
            state = inflateReset(&stream);
    }
    if (state != Z_STREAM_END)
        return fail(tr("Its gzip data is damaged or cut short."));
    return plain;
}

} // namespace batchscope
