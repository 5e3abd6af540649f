#pragma once

#include "models/support/result.h"

#include <QJsonValue>

#include <memory>
#include <optional>
#include <vector>

namespace batchscope {

/// A YAML or JSON document as kubectl's parser sees it: aliases and merge keys resolved, the last of a
/// repeated key kept, and plain scalars typed by YAML 1.1.
struct YamlNode {
    enum class Type { Null, Boolean, Number, Text, List, Map };
    using Pointer = std::shared_ptr<const YamlNode>;

    Type type = Type::Null;
    int line = 0;
    QString scalar;
    QStringList keys; ///< A map's keys, in step with `children`.
    std::vector<Pointer> children;
    /// The keys that a map repeats, each with the line of the repetition.
    std::vector<std::pair<QString, int>> repeatedKeys;
    qsizetype expandedSize = 1; ///< Values in this node once aliases are followed.
    int expandedDepth = 0;
};

/// Reads the first document. An error gives the line and never quotes the input, which may hold secrets.
Result<YamlNode::Pointer> parseYaml(const QByteArray &bytes);

/// Like `parseYaml`, but returns every document that is not empty.
Result<std::vector<YamlNode::Pointer>> parseYamlDocuments(const QByteArray &bytes);
/// The line on which a second document begins, which `parseYaml` would ignore. Empty if there is no second
/// document.
std::optional<int> lineOfSecondDocument(const QByteArray &bytes);

/// Reads a YamlNode by type. A null or missing value reads as empty. So does a value of the wrong type, and
/// the first such problem is stored in `firstProblem`.
class YamlValue
{
public:
    YamlValue(const YamlNode::Pointer &root, std::optional<Error> *firstProblem);

    bool exists() const { return m_node && m_node->type != YamlNode::Type::Null; }
    bool isList() const { return m_node && m_node->type == YamlNode::Type::List; }
    bool isNumber() const { return m_node && m_node->type == YamlNode::Type::Number; }
    const QString &key() const { return m_key; }
    int line() const { return m_line; }

    YamlValue operator[](QStringView key) const;
    std::vector<YamlValue> items() const;
    std::vector<YamlValue> members() const;

    QString string() const;
    QStringList strings() const;
    bool boolean() const;
    std::optional<qint64> integer() const;
    QByteArray base64() const;
    QJsonValue toJson() const;

    /// Notes a problem at this value's line.
    void reject(const QString &reason) const;
    /// Notes a problem if this map has a key that is not in `known`, a list separated by spaces. A misspelt
    /// key would otherwise be ignored silently.
    void rejectKeysBut(const QString &known) const;
    void rejectRepeatedKeys() const;

private:
    YamlValue child(const YamlNode *node, const QString &key) const;
    bool is(YamlNode::Type type, const char *expected) const;

    const YamlNode *m_node;
    QString m_key;
    int m_line;
    std::optional<Error> *m_firstProblem;
};

} // namespace batchscope
