#include "models/support/json.h"

#include "models/support/limits.h"

#include <simdjson.h>

#include <bit>

namespace batchscope {

using Element = simdjson::dom::element;

struct JsonBridge {
    static Element element(const JsonValue &value) { return std::bit_cast<Element>(value.m_element); }

    static JsonValue child(const JsonValue &parent, Element element, std::string_view key)
    {
        JsonValue value;
        value.m_element = std::bit_cast<decltype(value.m_element)>(element);
        value.m_exists = !element.is_null();
        value.m_key = key;
        value.m_firstProblem = parent.m_firstProblem;
        return value;
    }

    template <typename T>
    static std::optional<T> read(const JsonValue &value, const char *expected)
    {
        if (!value.m_exists)
            return std::nullopt;
        T content{};
        if (element(value).get(content) == simdjson::SUCCESS)
            return content;
        value.noteMismatch(expected);
        return std::nullopt;
    }
};

JsonValue JsonValue::reportingTo(QString *firstProblem) const
{
    JsonValue copy = *this;
    copy.m_firstProblem = firstProblem;
    return copy;
}

void JsonValue::noteMismatch(const char *expected) const
{
    if (m_firstProblem && m_firstProblem->isEmpty())
        *m_firstProblem = tr("\"%1\" is not %2").arg(plainLine(fromUtf8(m_key), 80), tr(expected));
}

bool JsonValue::isObject() const
{
    return m_exists && JsonBridge::element(*this).is_object();
}

JsonValue JsonValue::operator[](std::string_view key) const
{
    if (const auto object = JsonBridge::read<simdjson::dom::object>(*this, "an object")) {
        for (auto member = object->begin(), end = object->end(); member != end; ++member) {
            if (member.key_equals(key))
                return JsonBridge::child(*this, member.value(), member.key());
        }
    }
    return {};
}

std::vector<JsonValue> JsonValue::items() const
{
    std::vector<JsonValue> values;
    if (const auto array = JsonBridge::read<simdjson::dom::array>(*this, "a list")) {
        values.reserve(array->size());
        for (const Element item : *array)
            values.push_back(JsonBridge::child(*this, item, m_key));
    }
    return values;
}

std::vector<JsonValue> JsonValue::members() const
{
    std::vector<JsonValue> values;
    if (const auto object = JsonBridge::read<simdjson::dom::object>(*this, "an object")) {
        values.reserve(object->size());
        for (const auto member : *object)
            values.push_back(JsonBridge::child(*this, member.value, member.key));
    }
    return values;
}

std::string_view JsonValue::text() const
{
    return JsonBridge::read<std::string_view>(*this, "text").value_or(std::string_view());
}

std::optional<bool> JsonValue::boolean() const
{
    return JsonBridge::read<bool>(*this, "true or false");
}

std::optional<qint64> JsonValue::integer() const
{
    return JsonBridge::read<int64_t>(*this, "a whole number");
}

std::optional<Quantity> JsonValue::quantity() const
{
    if (!m_exists)
        return std::nullopt;
    const Element element = JsonBridge::element(*this);
    std::optional<Quantity> amount;
    if (element.is_int64())
        amount = Quantity::fromUnits(*integer());
    else if (double number = 0; element.get(number) == simdjson::SUCCESS)
        amount = Quantity::parse(viewOf(QByteArray::number(number, 'g', QLocale::FloatingPointShortest)));
    else if (element.is_string())
        amount = Quantity::parse(text());
    if (!amount)
        noteMismatch("a quantity");
    return amount;
}

std::optional<Quantity> JsonValue::deviceCount() const
{
    const std::optional<Quantity> amount = quantity();
    if (!amount || (*amount >= Quantity() && *amount <= Quantity::fromUnits(limits::devices)))
        return amount;
    noteMismatch("a believable number of devices");
    return std::nullopt;
}

std::optional<Timestamp> JsonValue::time() const
{
    if (!m_exists)
        return std::nullopt;
    const std::optional<Timestamp> parsed = parseRfc3339(text());
    if (!parsed)
        noteMismatch("a time");
    return parsed;
}

struct JsonParser::State {
    simdjson::dom::parser parser;
};

JsonParser::JsonParser() : m_state(std::make_unique<State>()) {}

JsonParser::~JsonParser() = default;

Result<JsonValue> JsonParser::parse(std::string_view bytes)
{
    Element root;
    if (bytes.empty() || m_state->parser.parse(bytes.data(), bytes.size()).get(root) != simdjson::SUCCESS)
        return fail(tr("It is not valid JSON."));
    return JsonBridge::child({}, root, "the object");
}

} // namespace batchscope
