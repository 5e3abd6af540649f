#include "models/support/settings.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace batchscope {

Settings::Settings(const QString &folder) : m_file(folder + u"/settings.json"_s, 1) {}

Result<ContextSettings> Settings::forContext(const QString &name) const
{
    return m_file.read().map([&](const QJsonObject &content) {
        const QJsonValue entry = content.value(u"contexts")[name];
        return ContextSettings{toStringList(entry[u"namespaces"]), entry[u"importDeclined"].toBool()};
    });
}

Result<void> Settings::setForContext(const QString &name, const ContextSettings &settings) const
{
    return m_file.change([&](QJsonObject &content) {
        QJsonObject contexts = content.value(u"contexts").toObject();
        QJsonObject entry = contexts.value(name).toObject();
        entry.insert(u"namespaces", QJsonArray::fromStringList(settings.namespaces));
        entry.insert(u"importDeclined", settings.importDeclined);
        contexts.insert(name, entry);
        content.insert(u"contexts", contexts);
    });
}

Result<QStringList> parseNamespaces(const QString &text)
{
    static const QRegularExpression separator(uR"([,\s]+)"_s);
    static const QRegularExpression label(uR"(\A[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?\z)"_s);
    QStringList names = text.split(separator, Qt::SkipEmptyParts);
    for (const QString &name : std::as_const(names)) {
        if (!label.match(name).hasMatch()) {
            return fail(
                tr("\"%1\" cannot be a namespace: use at most 63 lower-case letters, digits and hyphens.")
                    .arg(plainLine(name, 80)));
        }
    }
    names.removeDuplicates();
    return names;
}

} // namespace batchscope
