#include "models/support/yaml.h"

#include <QJsonArray>
#include <QJsonObject>

namespace batchscope {

using Type = YamlNode::Type;

YamlValue::YamlValue(const YamlNode::Pointer &root, std::optional<Error> *firstProblem)
    : m_node(root.get()), m_line(std::max(root->line, 1)), m_firstProblem(firstProblem)
{
}

YamlValue YamlValue::child(const YamlNode *node, const QString &key) const
{
    YamlValue value = *this;
    value.m_node = node;
    value.m_key = key;
    if (node)
        value.m_line = node->line;
    return value;
}

void YamlValue::reject(const QString &reason) const
{
    if (!*m_firstProblem)
        *m_firstProblem = Error{ErrorKind::Invalid, tr("line %1: %2").arg(m_line).arg(reason)};
}

bool YamlValue::is(Type type, const char *expected) const
{
    if (!exists())
        return false;
    if (m_node->type != type) {
        reject(m_key.isEmpty() ? tr("the document must be %1").arg(tr(expected))
                               : tr("\"%1\" must be %2").arg(plainLine(m_key, 80), tr(expected)));
    }
    return m_node->type == type;
}

YamlValue YamlValue::operator[](QStringView key) const
{
    const qsizetype index = is(Type::Map, "a map of keys and values") ? m_node->keys.indexOf(key) : -1;
    return child(index < 0 ? nullptr : m_node->children[size_t(index)].get(), key.toString());
}

std::vector<YamlValue> YamlValue::items() const
{
    std::vector<YamlValue> values;
    if (is(Type::List, "a list")) {
        for (const YamlNode::Pointer &item : m_node->children)
            values.push_back(child(item.get(), m_key));
    }
    return values;
}

std::vector<YamlValue> YamlValue::members() const
{
    std::vector<YamlValue> values;
    if (is(Type::Map, "a map of keys and values")) {
        for (size_t i = 0; i < m_node->children.size(); ++i)
            values.push_back(child(m_node->children[i].get(), m_node->keys[qsizetype(i)]));
    }
    return values;
}

QString YamlValue::string() const
{
    return is(Type::Text, "text (in quotes, if it looks like a number or a yes or no)") ? m_node->scalar
                                                                                        : QString();
}

QStringList YamlValue::strings() const
{
    QStringList texts;
    for (const YamlValue &item : items())
        texts.append(item.string());
    return texts;
}

bool YamlValue::boolean() const
{
    return is(Type::Boolean, "true or false, without quotes") && m_node->scalar == u"true";
}

std::optional<qint64> YamlValue::integer() const
{
    if (!is(Type::Number, "a whole number"))
        return std::nullopt;
    bool whole = false;
    const qint64 number = m_node->scalar.toLongLong(&whole);
    if (!whole)
        reject(tr("\"%1\" must be a whole number").arg(m_key));
    return number;
}

QByteArray YamlValue::base64() const
{
    const QByteArray encoded = string().remove(u'\n').remove(u'\r').toLatin1();
    const auto decoded = QByteArray::fromBase64Encoding(encoded, QByteArray::AbortOnBase64DecodingErrors);
    if (!decoded || encoded.size() % 4 != 0)
        reject(tr("\"%1\" is not base64").arg(m_key));
    return decoded.decoded;
}

QJsonValue YamlValue::toJson() const
{
    switch (exists() ? m_node->type : Type::Null) {
    case Type::Null:
        break;
    case Type::Boolean:
        return boolean();
    case Type::Number:
        return m_node->scalar.toDouble();
    case Type::Text:
        return m_node->scalar;
    case Type::List: {
        QJsonArray array;
        for (const YamlValue &item : items())
            array.append(item.toJson());
        return array;
    }
    case Type::Map: {
        QJsonObject object;
        for (const YamlValue &member : members())
            object.insert(member.key(), member.toJson());
        return object;
    }
    }
    return {};
}

void YamlValue::rejectKeysBut(const QString &known) const
{
    for (const YamlValue &member : members()) {
        if (!known.split(u' ').contains(member.key()))
            member.reject(tr("\"%1\" is not one of: %2").arg(plainLine(member.key(), 60), known));
    }
}

void YamlValue::rejectRepeatedKeys() const
{
    if (m_node && !m_node->repeatedKeys.empty())
        reject(tr("\"%1\" is given twice. A new entry of a list begins with a dash")
                   .arg(plainLine(m_node->repeatedKeys.front().first, 60)));
}

} // namespace batchscope
