#include "models/support/yamlwriter.h"

#include "models/support/text.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>

#include <yaml-cpp/yaml.h>

namespace batchscope {

namespace {

void emitText(YAML::Emitter &out, const QString &text)
{
    // YAML 1.1 gives a type to these words, and to much that starts with a digit or a sign.
    static const QRegularExpression plain(
        uR"(\A(?!(?i:y|n|yes|no|true|false|on|off|null)\z)(?:[A-Za-z/]|--)[\w./=:-]*(?<!:)\z)"_s);
    if (!plain.match(text).hasMatch())
        out << YAML::DoubleQuoted;
    out << text.toStdString();
}

void emitValue(YAML::Emitter &out, const QJsonValue &value)
{
    if (value.isObject()) {
        const QJsonObject object = value.toObject();
        out << (object.isEmpty() ? YAML::Flow : YAML::Block) << YAML::BeginMap;
        for (auto member = object.begin(); member != object.end(); ++member) {
            emitText(out, member.key());
            emitValue(out, member.value());
        }
        out << YAML::EndMap;
    } else if (value.isArray()) {
        const QJsonArray array = value.toArray();
        out << (array.isEmpty() ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
        for (const auto &item : array)
            emitValue(out, item);
        out << YAML::EndSeq;
    } else if (value.isString()) {
        emitText(out, value.toString());
    } else if (value.isNull()) {
        out << YAML::Null;
    } else {
        // A variant keeps all digits of a 64-bit number.
        out << value.toVariant().toString().toStdString();
    }
}

} // namespace

QByteArray toYaml(const QJsonValue &value)
{
    YAML::Emitter out;
    out.SetNullFormat(YAML::LowerNull);
    emitValue(out, value);
    return QByteArray(out.c_str()) + '\n';
}

} // namespace batchscope
