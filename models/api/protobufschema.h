#pragma once

#include "models/api/resource.h"

#include <map>
#include <vector>

namespace batchscope {

/// The fields of built-in kinds that our decoders read, by their numbers in Kubernetes' protobuf messages.

struct ProtobufField {
    /// An Inline message's fields stand among those of its parent in JSON.
    enum class Type {
        Text,
        Integer,
        Flag,
        Time,
        Message,
        Inline,
        TextMap,
        QuantityMap,
        MessageMap,
        Quantity
    };

    quint32 number = 0;
    std::string_view name; ///< As in JSON.
    Type type = Type::Text;
    std::vector<ProtobufField> fields; ///< The fields of a Message or Inline, or of a MessageMap's values.
    bool isRepeated = false;
    /// A map's entry is read only if its key has one of these prefixes. Empty to read all entries.
    std::vector<std::string> keyPrefixes;
};
using ProtobufSchema = std::vector<ProtobufField>;
using ProtobufSchemas = std::map<QString, ProtobufSchema>; ///< By the resource's name.

/// The schemas of the built-in kinds. They keep only the annotations that the decoders in cluster/ read, and
/// those that begin with one of `annotationPrefixes`.
ProtobufSchemas protobufSchemas(std::vector<std::string> annotationPrefixes);
/// Null for a resource that is read as JSON.
const ProtobufSchema *protobufSchemaOf(const Resource &resource, const ProtobufSchemas &schemas);
const ProtobufSchema &statusSchema();
const ProtobufSchema &listMetadataSchema();

} // namespace batchscope
