#include "models/moments/partchanges.h"

#include "models/support/limits.h"

#include <zstd.h>

namespace batchscope {

/// The stored form of PartChanges. It keeps the changes' numbers apart from their values, which then compress
/// a fifth better.
struct ChangeColumns {
    std::vector<Part> parts;
    std::vector<qint64> subjectSteps; ///< Each subject's difference from that of the change before.
    std::vector<qint64> secondSteps;  ///< Each time's difference from that of the change before.
    std::vector<qint64> sizes;        ///< The size of each value, or -1 if the change has no value.
    QByteArray values;
};

template <>
struct Packing<ChangeColumns> {
    static auto fields(auto &it)
    {
        return std::tie(it.parts, it.subjectSteps, it.secondSteps, it.sizes, it.values);
    }
};

namespace {

QByteArray zstdOf(const QByteArray &bytes)
{
    constexpr int level = 6;
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    QByteArray frame(qsizetype(ZSTD_compressBound(size_t(bytes.size()))), Qt::Uninitialized);
    const size_t size =
        ZSTD_compress2(context.get(), frame.data(), size_t(frame.size()), bytes.data(), size_t(bytes.size()));
    // The buffer has room for the worst case, so compression can fail only for lack of memory.
    if (ZSTD_isError(size) != 0)
        throw std::bad_alloc();
    return frame.first(qsizetype(size));
}

QByteArray contentOfZstd(const QByteArray &frame)
{
    // This check also catches a damaged header, for which zstd returns a size near the maximum.
    constexpr size_t largest = 1024 * limits::mebibyte;
    const size_t size = ZSTD_getFrameContentSize(frame.data(), size_t(frame.size()));
    if (size > largest)
        throw protozero::invalid_length_exception();
    QByteArray bytes(qsizetype(size), Qt::Uninitialized);
    if (ZSTD_decompress(bytes.data(), size, frame.data(), size_t(frame.size())) != size)
        throw protozero::invalid_length_exception();
    return bytes;
}

} // namespace

QByteArray PartChanges::compressed() const
{
    ChangeColumns columns;
    qint64 subject = 0;
    qint64 seconds = 0;
    for (const PartChange &change : all) {
        columns.parts.push_back(change.part);
        columns.subjectSteps.push_back(change.subject - std::exchange(subject, change.subject));
        columns.secondSteps.push_back(change.seconds - std::exchange(seconds, change.seconds));
        columns.sizes.push_back(change.value ? change.value->size() : -1);
        columns.values += change.value.value_or(QByteArray());
    }
    return zstdOf(pack(columns));
}

PartChanges PartChanges::from(const QByteArray &compressed)
{
    const auto columns = unpack<ChangeColumns>(contentOfZstd(compressed));
    const size_t count = columns.parts.size();
    if (columns.subjectSteps.size() != count || columns.secondSteps.size() != count ||
        columns.sizes.size() != count)
        throw protozero::invalid_length_exception();
    PartChanges changes;
    changes.all.reserve(columns.parts.size());
    qint64 subject = 0;
    qint64 seconds = 0;
    qsizetype offset = 0;
    for (size_t i = 0; i < columns.parts.size(); ++i) {
        if (qAddOverflow(subject, columns.subjectSteps[i], &subject) ||
            qAddOverflow(seconds, columns.secondSteps[i], &seconds) ||
            size_t(columns.parts[i]) >= partCount || columns.sizes[i] > columns.values.size() - offset)
            throw protozero::invalid_length_exception();
        PartChange &change = changes.all.emplace_back(PartChange{columns.parts[i], subject, seconds});
        if (const qint64 size = columns.sizes[i]; size >= 0)
            change.value = columns.values.mid(std::exchange(offset, offset + size), size);
    }
    return changes;
}

} // namespace batchscope
