#pragma once

#include "models/support/clock.h"

#include <QHashFunctions>
#include <QMap>
#include <QString>

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include <memory>
#include <ranges>

/// Stores structs as protobuf messages. A field's number is its position in its struct's `Packing::fields`,
/// so add a new field at the end of that list, and never remove a field. An enum is stored as its number.
namespace batchscope {

/// Specialise this to say how a type is stored. Give either `fields`, which ties the members to store, or
/// `standIn` and `from`, which convert to and from another type that can be stored.
template <typename T>
struct Packing;

template <typename First, typename Second>
struct Packing<std::pair<First, Second>> {
    static auto fields(auto &pair) { return std::tie(pair.first, pair.second); }
};

template <>
struct Packing<Timestamp> {
    static qint64 standIn(Timestamp time) { return time.time_since_epoch().count(); }
    static Timestamp from(qint64 milliseconds) { return Timestamp(Duration(milliseconds)); }
};

template <>
struct Packing<Duration> {
    static qint64 standIn(Duration length) { return length.count(); }
    static Duration from(qint64 milliseconds) { return Duration(milliseconds); }
};

namespace packing {

template <typename T>
concept Struct = requires(T &value) { Packing<T>::fields(value); };
template <typename T>
concept Converted = requires(const T &value) { Packing<T>::standIn(value); };
template <typename T>
concept Number = !Converted<T> && (std::is_integral_v<T> || std::is_enum_v<T>);
template <typename T>
concept Text = std::is_same_v<T, QString> || std::is_same_v<T, QByteArray>;
template <typename T>
concept Optional = requires(T &value) { value.has_value(); };
template <typename T>
concept Shared = requires(T &value) { value.use_count(); };
template <typename T>
concept Map = requires(T &value) { value.asKeyValueRange(); };

template <typename T, typename Visit>
void forEachField(T &value, Visit visit)
{
    protozero::pbf_tag_type number = 0;
    std::apply([&](auto &...field) { (visit(++number, field), ...); },
               Packing<std::remove_const_t<T>>::fields(value));
}

/// Calls `visit` with each number, text or struct that is stored for the field. If `isImplied`, a zero or an
/// empty text is skipped, since a missing field reads back as that value.
template <typename T, typename Visit>
void forEachValue(const T &field, bool isImplied, const Visit &visit)
{
    if constexpr (Converted<T>) {
        forEachValue(Packing<T>::standIn(field), isImplied, visit);
    } else if constexpr (Struct<T>) {
        visit(field);
    } else if constexpr (Number<T> || Text<T> || std::is_same_v<T, double>) {
        if (!isImplied || field != T())
            visit(field);
    } else if constexpr (Optional<T> || Shared<T>) {
        if (field)
            forEachValue(*field, false, visit);
    } else if constexpr (Map<T>) {
        for (const auto &[key, value] : field.asKeyValueRange())
            visit(std::pair(key, value));
    } else {
        for (const auto &item : field)
            forEachValue(item, false, visit);
    }
}

template <Struct T>
void readStruct(protozero::pbf_reader reader, T &value);

/// Takes one value from the message into the field. A list gains an item.
template <typename T>
void readInto(protozero::pbf_reader &reader, T &field)
{
    const auto next = [&reader]<typename Item>(Item item) {
        readInto(reader, item);
        return item;
    };
    // protozero only asserts the type of a field, so a release build would misread a damaged one.
    const auto expect = [&reader](protozero::pbf_wire_type type) {
        if (!reader.has_wire_type(type))
            throw protozero::unknown_pbf_wire_type_exception();
    };
    if constexpr (Converted<T>) {
        field = Packing<T>::from(next(std::remove_cvref_t<decltype(Packing<T>::standIn(field))>()));
    } else if constexpr (Struct<T>) {
        expect(protozero::pbf_wire_type::length_delimited);
        readStruct(reader.get_message(), field);
    } else if constexpr (Number<T>) {
        expect(protozero::pbf_wire_type::varint);
        field = T(reader.get_sint64());
    } else if constexpr (std::is_same_v<T, double>) {
        expect(protozero::pbf_wire_type::fixed64);
        field = reader.get_double();
    } else if constexpr (Text<T>) {
        expect(protozero::pbf_wire_type::length_delimited);
        const protozero::data_view bytes = reader.get_view();
        if constexpr (std::is_same_v<T, QString>)
            field = QString::fromUtf8(bytes.data(), qsizetype(bytes.size()));
        else
            field = QByteArray(bytes.data(), qsizetype(bytes.size()));
    } else if constexpr (Optional<T>) {
        field = next(typename T::value_type());
    } else if constexpr (Shared<T>) {
        using Pointee = std::remove_const_t<typename T::element_type>;
        field = std::make_shared<const Pointee>(next(Pointee()));
    } else if constexpr (Map<T>) {
        const auto entry = next(std::pair<typename T::key_type, typename T::mapped_type>());
        field.insert(entry.first, entry.second);
    } else {
        field.push_back(next(typename T::value_type()));
    }
}

/// Sets the field to zero or empty, which is what its absence from a message means, whatever default its
/// struct declares.
template <typename T>
void clear(T &field)
{
    if constexpr (Converted<T>)
        field = Packing<T>::from({});
    else
        field = T();
}

template <Struct T>
void readStruct(protozero::pbf_reader reader, T &value)
{
    forEachField(value, [](protozero::pbf_tag_type, auto &field) { clear(field); });
    // Fields are written in the order of their numbers.
    bool hasMore = reader.next();
    forEachField(value, [&](protozero::pbf_tag_type number, auto &field) {
        for (; hasMore && reader.tag() == number; hasMore = reader.next())
            readInto(reader, field);
    });
}

template <Struct T>
std::string bytesOf(const T &value)
{
    std::string bytes;
    protozero::pbf_writer writer(bytes);
    forEachField(value, [&](protozero::pbf_tag_type number, const auto &field) {
        forEachValue(field, true, [&]<typename One>(const One &one) {
            if constexpr (Struct<One>)
                writer.add_bytes(number, bytesOf(one));
            else if constexpr (Number<One>)
                writer.add_sint64(number, qint64(one));
            else if constexpr (std::is_same_v<One, double>)
                writer.add_double(number, one);
            else
                writer.add_bytes(number, one.toStdString());
        });
    });
    return bytes;
}

} // namespace packing

template <packing::Struct T>
QByteArray pack(const T &value)
{
    return QByteArray::fromStdString(packing::bytesOf(value));
}

/// The bytes must be from `pack`. If they are cut short, it throws a `protozero::exception`.
template <packing::Struct T>
T unpack(const QByteArray &bytes)
{
    T value;
    packing::readStruct({bytes.constData(), size_t(bytes.size())}, value);
    return value;
}

/// A hash of all that `pack` would write, at a fraction of its cost. The seed is large because Qt hashes a
/// number that equals the seed to zero.
template <packing::Struct T>
size_t fingerprintOf(const T &value, size_t hash = 0x9e37'79b9'7f4a'7c15)
{
    packing::forEachField(value, [&](protozero::pbf_tag_type number, const auto &field) {
        packing::forEachValue(field, true, [&]<typename One>(const One &one) {
            hash = qHash(number, hash);
            if constexpr (packing::Struct<One>)
                hash = qHash(0, fingerprintOf(one, hash));
            else if constexpr (packing::Number<One>)
                hash = qHash(qint64(one), hash);
            else
                hash = qHash(one, hash);
        });
    });
    return hash;
}

} // namespace batchscope
