#include "models/api/protobufcodec.h"

#include "models/support/limits.h"

#include <QtEndian>

#include <protozero/varint.hpp>

namespace batchscope {

namespace {

Error notAList()
{
    return {ErrorKind::Unavailable, tr("The server's answer is not a whole list in protobuf.")};
}

} // namespace

Result<size_t> ProtobufListDecoder::takeField(std::string_view bytes)
{
    const char *position = bytes.data();
    const char *const end = position + bytes.size();
    quint64 key = 0;
    quint64 length = 0;
    try {
        key = protozero::decode_varint(&position, end);
        length = protozero::decode_varint(&position, end);
    } catch (const protozero::end_of_buffer_exception &) {
        return 0;
    } catch (const protozero::exception &) {
        return fail(notAList());
    }
    // Every field of the envelope and of a list is length-delimited. Field 2 of the envelope is the list, and
    // field 2 of the list is an item.
    constexpr quint64 wireBits = 3;
    if (key % (1 << wireBits) != 2)
        return fail(notAList());
    const quint64 number = key >> wireBits;
    const auto header = size_t(position - bytes.data());
    if (!m_listBytesLeft && number == 2) {
        m_listBytesLeft = length;
        return header;
    }
    if (length > quint64(limits::objectBytes))
        return fail(objectTooLarge());
    if (length > quint64(end - position))
        return 0;
    if (m_listBytesLeft > 0U) {
        if (header + length > *m_listBytesLeft)
            return fail(notAList());
        *m_listBytesLeft -= header + length;
        if (number == 1)
            m_metadata = ListMetadata::of(m_reader.read({position, length}, listMetadataSchema()));
        else if (number == 2)
            m_onItem(m_reader.read({position, length}, m_schema));
    }
    return header + length;
}

Result<void> ProtobufListDecoder::feed(std::string_view bytes)
{
    m_buffer += bytes;
    std::string_view rest = m_buffer;
    if (!m_hasMagic) {
        if (rest.size() < ProtobufReader::magic.size())
            return {};
        if (!rest.starts_with(ProtobufReader::magic))
            return fail(notAList());
        rest.remove_prefix(ProtobufReader::magic.size());
        m_hasMagic = true;
    }
    Result<size_t> taken = 0;
    while (!rest.empty() && (taken = takeField(rest)) && *taken > 0)
        rest.remove_prefix(*taken);
    m_buffer.erase(0, m_buffer.size() - rest.size());
    return taken.map([](size_t) {});
}

Result<ListMetadata> ProtobufListDecoder::finish()
{
    if (m_listBytesLeft != 0U || !m_buffer.empty())
        return fail(notAList());
    return m_metadata;
}

Result<void> ProtobufWatchDecoder::feed(std::string_view bytes)
{
    constexpr size_t header = sizeof(quint32);
    m_buffer += bytes;
    std::string_view rest = m_buffer;
    while (rest.size() >= header) {
        const size_t length = qFromBigEndian<quint32>(rest.data());
        if (length > size_t(limits::objectBytes))
            return fail(objectTooLarge());
        if (rest.size() < header + length)
            break;
        const std::string_view event = rest.substr(header, length);
        const std::string_view type = protobufField(event, 1);
        const JsonValue object = m_reader.readBody(protobufField(protobufField(event, 2), 1),
                                                   type == "ERROR" ? statusSchema() : m_schema);
        if (Result<void> passed = dispatchEvent(object.exists() ? type : "", object, m_onEvent); !passed)
            return passed;
        rest.remove_prefix(header + length);
    }
    m_buffer.erase(0, m_buffer.size() - rest.size());
    return {};
}

} // namespace batchscope
