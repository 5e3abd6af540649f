#pragma once

#include "models/support/json.h"

#include <string>

namespace batchscope {

/// A place in an object: keys joined by dots, where "key[]" is each item of a list and "*" each value of a
/// map.
class FieldPath
{
public:
    FieldPath() = default;
    explicit FieldPath(const QString &text);

    bool isEmpty() const { return m_steps.empty(); }
    bool endsInList() const { return !isEmpty() && m_steps.back() == "[]"; }

    /// Every value that exists at this path below `root`.
    std::vector<JsonValue> all(const JsonValue &root) const;
    JsonValue first(const JsonValue &root) const;

private:
    void collect(const JsonValue &value, size_t step, std::vector<JsonValue> &found) const;

    std::vector<std::string> m_steps;
};

} // namespace batchscope
