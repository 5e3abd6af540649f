#include "models/api/jsoncodec.h"

#include "models/api/failures.h"
#include "models/support/format.h"
#include "models/support/limits.h"

namespace batchscope {
namespace {

constexpr std::string_view blanks = " \t\r\n";

Result<void> appendWithinLimit(std::string &buffer, std::string_view bytes)
{
    if (buffer.size() + bytes.size() > size_t(limits::objectBytes))
        return fail(objectTooLarge());
    buffer += bytes;
    return {};
}

} // namespace

/// Returns the position after the string's closing quote, or the end of `bytes`.
size_t JsonListDecoder::skipString(std::string_view bytes, size_t position)
{
    for (; position < bytes.size() && m_inString; ++position) {
        if (m_escaped)
            m_escaped = false;
        else if (bytes[position] == '\\')
            m_escaped = true;
        else if (bytes[position] == '"')
            m_inString = false;
    }
    return position;
}

bool JsonListDecoder::isAtItemsKey() const
{
    const size_t keyEnd = m_envelope.find_last_not_of(" \t\r\n:[");
    return std::string_view(m_envelope).substr(0, keyEnd + 1).ends_with("\"items\"");
}

Result<void> JsonListDecoder::keep(std::string_view bytes)
{
    return appendWithinLimit(m_inItems ? m_item : m_envelope, bytes);
}

void JsonListDecoder::emitItem()
{
    if (m_item.find_first_not_of(blanks) != std::string::npos)
        m_onItem(m_parser.parse(m_item).value_or(JsonValue()));
    m_item.clear();
}

Result<void> JsonListDecoder::feed(std::string_view bytes)
{
    constexpr int itemsDepth = 2;
    size_t kept = 0;
    for (size_t position = skipString(bytes, 0); position < bytes.size();
         position = skipString(bytes, position + 1)) {
        const char character = bytes[position];
        m_inString = character == '"';
        m_depth += character == '{' || character == '[' ? 1 : 0;
        const bool closes = character == '}' || character == ']';
        const bool endsItem = m_inItems && m_depth == itemsDepth && (closes || character == ',');
        const bool mayOpenItems = !m_inItems && m_depth == itemsDepth && character == '[';
        m_depth -= closes ? 1 : 0;
        if (!endsItem && !mayOpenItems)
            continue;

        const size_t end = endsItem ? position : position + 1;
        if (Result<void> fits = keep(bytes.substr(kept, end - kept)); !fits)
            return fits;
        if (endsItem)
            emitItem();
        m_inItems = endsItem ? !closes : isAtItemsKey();
        kept = character == ',' ? position + 1 : end;
    }
    return keep(bytes.substr(kept));
}

Result<ListMetadata> JsonListDecoder::finish()
{
    const JsonValue list = m_parser.parse(m_envelope).value_or(JsonValue());
    const auto isItems = [](const JsonValue &member) { return member.key() == "items"; };
    QString problem;
    (void)list.reportingTo(&problem)["items"].items();
    if (!problem.isEmpty() || std::ranges::none_of(list.members(), isItems))
        return fail(ErrorKind::Unavailable, tr("The server's answer is not a whole list in JSON."));
    return ListMetadata::of(list["metadata"]);
}

Result<void> JsonWatchDecoder::feed(std::string_view bytes)
{
    for (size_t end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
        Result<void> decoded =
            appendWithinLimit(m_line, bytes.substr(0, end)).and_then([this] { return decodeLine(); });
        if (!decoded)
            return decoded;
        m_line.clear();
        bytes.remove_prefix(end + 1);
    }
    return appendWithinLimit(m_line, bytes);
}

Result<void> JsonWatchDecoder::decodeLine()
{
    if (m_line.find_first_not_of(blanks) == std::string::npos)
        return {};
    const JsonValue event = m_parser.parse(m_line).value_or(JsonValue());
    return dispatchEvent(event["type"].text(), event["object"], m_onEvent);
}

} // namespace batchscope
