#pragma once

#include "models/api/protobufschema.h"
#include "models/support/json.h"

namespace batchscope {

/// Reads the fields of a message that a schema names, and skips the rest unread. It hands them over as the
/// small JSON object that they would have been, so that one set of decoders serves both encodings.
class ProtobufReader
{
public:
    /// The result is valid until the next call. A damaged message gives a value that does not exist.
    JsonValue read(std::string_view message, const ProtobufSchema &schema);
    /// Like `read`, for a whole body, which is "k8s\0" followed by an envelope around the message.
    JsonValue readBody(std::string_view body, const ProtobufSchema &schema);

    static constexpr std::string_view magic{"k8s\0", 4};

private:
    std::string m_json;
    JsonParser m_parser;
};

/// The bytes of a message's field. Empty if it has none, or is damaged.
std::string_view protobufField(std::string_view message, quint32 number);

} // namespace batchscope
