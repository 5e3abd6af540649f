#pragma once

#include "models/support/clock.h"
#include "models/support/quantity.h"
#include "models/support/result.h"

#include <array>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace batchscope {

/// A view of one value inside a JsonParser, valid until that parser's next parse.
///
/// Reading never fails: a missing or null value reads as empty, and so does a value of the wrong type. The
/// first wrong type is described in the string given to `reportingTo`, so a decoder can check once, at its
/// end.
class JsonValue
{
public:
    JsonValue() = default;

    JsonValue reportingTo(QString *firstProblem) const;

    bool exists() const { return m_exists; }
    bool isObject() const;
    /// The name under which this value stands in its object.
    std::string_view key() const { return m_key; }

    JsonValue operator[](std::string_view key) const;
    std::vector<JsonValue> items() const;
    std::vector<JsonValue> members() const;

    std::string_view text() const;
    QString string() const { return fromUtf8(text()); }
    std::optional<bool> boolean() const;
    std::optional<qint64> integer() const;
    std::optional<Quantity> quantity() const;
    /// Reads a quantity of devices. Empty if it is negative or above `limits::devices`, which counts as a
    /// wrong type.
    std::optional<Quantity> deviceCount() const;
    std::optional<Timestamp> time() const;

private:
    friend class JsonParser;
    friend struct JsonBridge;

    void noteMismatch(const char *expected) const;

    // Holds simdjson's element, whose header takes seconds to compile and so stays in one file.
    std::array<quintptr, 2> m_element{};
    bool m_exists = false;
    std::string_view m_key;
    QString *m_firstProblem = nullptr;
};

/// Parses with simdjson, reusing its buffers from one document to the next.
class JsonParser
{
public:
    JsonParser();
    ~JsonParser();
    Q_DISABLE_COPY_MOVE(JsonParser)

    Result<JsonValue> parse(std::string_view bytes);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace batchscope
