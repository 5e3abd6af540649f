#include "models/cluster/fieldpath.h"

namespace batchscope {

FieldPath::FieldPath(const QString &text)
{
    for (const QString &step : QString(text).replace(u"[]"_s, u".[]"_s).split(u'.', Qt::SkipEmptyParts))
        m_steps.push_back(step.toStdString());
}

std::vector<JsonValue> FieldPath::all(const JsonValue &root) const
{
    std::vector<JsonValue> found;
    if (!isEmpty())
        collect(root, 0, found);
    return found;
}

JsonValue FieldPath::first(const JsonValue &root) const
{
    const std::vector<JsonValue> found = all(root);
    return found.empty() ? JsonValue() : found.front();
}

void FieldPath::collect(const JsonValue &value, size_t step, std::vector<JsonValue> &found) const
{
    if (!value.exists())
        return;
    if (step == m_steps.size()) {
        found.push_back(value);
        return;
    }
    const std::string &key = m_steps[step];
    if (key != "[]" && key != "*") {
        collect(value[key], step + 1, found);
        return;
    }
    for (const JsonValue &each : key == "*" ? value.members() : value.items())
        collect(each, step + 1, found);
}

} // namespace batchscope
