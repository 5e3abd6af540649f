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
    std::vector<ProtobufField> fields; ///< Of a message, or of the values of a MessageMap.
    bool isRepeated = false;
    std::vector<std::string> keyPrefixes; ///< Of the entries of a map that are wanted. Empty for all.
};
using ProtobufSchema = std::vector<ProtobufField>;
using ProtobufSchemas = std::map<QString, ProtobufSchema>; ///< By the resource's name.

/// Of annotations, they keep those that the decoders in cluster/ read, and those with one of the prefixes.
ProtobufSchemas protobufSchemas(std::vector<std::string> annotationPrefixes);
/// Null for a resource that is read as JSON.
const ProtobufSchema *protobufSchemaOf(const Resource &resource, const ProtobufSchemas &schemas);
const ProtobufSchema &statusSchema();
const ProtobufSchema &listMetadataSchema();

} // namespace batchscope
