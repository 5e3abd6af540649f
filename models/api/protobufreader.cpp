#include "models/api/protobufreader.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <protozero/pbf_reader.hpp>

#include <algorithm>

namespace batchscope {

namespace {

using Type = ProtobufField::Type;
using Wire = protozero::pbf_wire_type;

std::string_view bytesOf(protozero::pbf_reader &reader)
{
    const protozero::data_view view = reader.get_view();
    return {view.data(), view.size()};
}

void writeText(std::string &json, std::string_view text)
{
    json += '"';
    if (std::ranges::all_of(text, [](char byte) {
            return uchar(byte) >= ' ' && uchar(byte) < 0x7f && byte != '"' && byte != '\\';
        })) {
        json += text;
    } else {
        // Through QString, which replaces what is not UTF-8, as the server's JSON encoder does.
        const QByteArray quoted = QJsonDocument(QJsonArray{fromUtf8(text)}).toJson(QJsonDocument::Compact);
        json += viewOf(quoted).substr(2, size_t(quoted.size()) - 4);
    }
    json += '"';
}

void writeTime(std::string &json, std::string_view message)
{
    protozero::pbf_reader reader(message.data(), message.size());
    if (reader.next(1, Wire::varint))
        json.append("\"").append(toRfc3339Bytes(reader.get_int64())).append("\"");
    else
        json += "null";
}

bool isWanted(std::string_view key, const ProtobufField &map)
{
    return map.keyPrefixes.empty() || std::ranges::any_of(map.keyPrefixes, [key](std::string_view prefix) {
               return key.starts_with(prefix);
           });
}

void writeMessage(std::string &json, std::string_view message, const ProtobufSchema &schema);

void writeValue(std::string &json, const ProtobufField &field, protozero::pbf_reader &reader)
{
    if (field.type == Type::Integer || field.type == Type::Flag) {
        const qint64 number = reader.get_int64();
        json += field.type == Type::Integer ? std::to_string(number) : number != 0 ? "true" : "false";
        return;
    }
    const std::string_view bytes = bytesOf(reader);
    if (field.type == Type::Message) {
        writeMessage(json, bytes, field.fields);
    } else if (field.type == Type::Time) {
        writeTime(json, bytes);
    } else if (field.type == Type::Quantity) {
        writeText(json, protobufField(bytes, 1));
    } else if (field.type == Type::Text) {
        // JSON leaves out what protobuf sends empty.
        if (bytes.empty() && !field.isRepeated)
            json += "null";
        else
            writeText(json, bytes);
    } else if (const std::string_view key = protobufField(bytes, 1); isWanted(key, field)) {
        const std::string_view value = protobufField(bytes, 2);
        writeText(json, key);
        json += ':';
        if (field.type == Type::MessageMap)
            writeMessage(json, value, field.fields);
        else
            writeText(json, field.type == Type::QuantityMap ? protobufField(value, 1) : value);
    }
}

/// What stands around the field's values in JSON.
std::string_view bracketsOf(const ProtobufField &field)
{
    const bool isMap =
        field.type == Type::TextMap || field.type == Type::QuantityMap || field.type == Type::MessageMap;
    return field.isRepeated ? "[]" : isMap ? "{}" : "";
}

void separate(std::string &json)
{
    if (std::string_view(",[{").find(json.back()) == std::string_view::npos)
        json += ',';
}

void close(std::string &json, std::string_view brackets)
{
    if (json.back() == ',')
        json.pop_back();
    if (!brackets.empty())
        json += brackets.back();
}

/// Kubernetes writes the values of a repeated field one after another.
void writeFields(std::string &json, std::string_view message, const ProtobufSchema &schema)
{
    const ProtobufField *open = nullptr;
    for (protozero::pbf_reader reader(message.data(), message.size()); reader.next();) {
        const auto field = std::ranges::find(schema, reader.tag(), &ProtobufField::number);
        if (field == schema.end()) {
            reader.skip();
            continue;
        }
        if (reader.wire_type() != (field->type == Type::Integer || field->type == Type::Flag
                                       ? Wire::varint
                                       : Wire::length_delimited))
            throw protozero::unknown_pbf_wire_type_exception();
        if (open && open != &*field)
            close(json, bracketsOf(*open));
        if (field->type == Type::Inline) {
            open = nullptr;
            writeFields(json, bytesOf(reader), field->fields);
            continue;
        }
        separate(json);
        if (std::exchange(open, &*field) != &*field)
            json.append("\"").append(field->name).append("\":").append(bracketsOf(*field).substr(0, 1));
        writeValue(json, *field, reader);
    }
    if (open)
        close(json, bracketsOf(*open));
}

void writeMessage(std::string &json, std::string_view message, const ProtobufSchema &schema)
{
    json += '{';
    writeFields(json, message, schema);
    json += '}';
}

} // namespace

std::string_view protobufField(std::string_view message, quint32 number)
{
    try {
        protozero::pbf_reader reader(message.data(), message.size());
        return reader.next(number, Wire::length_delimited) ? bytesOf(reader) : std::string_view();
    } catch (const protozero::exception &) {
        return {};
    }
}

JsonValue ProtobufReader::read(std::string_view message, const ProtobufSchema &schema)
{
    m_json.clear();
    try {
        writeMessage(m_json, message, schema);
    } catch (const protozero::exception &) {
        return {};
    }
    return m_parser.parse(m_json).value_or(JsonValue());
}

JsonValue ProtobufReader::readBody(std::string_view body, const ProtobufSchema &schema)
{
    const std::string_view message =
        body.starts_with(magic) ? protobufField(body.substr(magic.size()), 2) : std::string_view();
    return message.empty() ? JsonValue() : read(message, schema);
}

} // namespace batchscope
