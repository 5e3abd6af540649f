#include "models/demo/fixedobjects.h"

#include "models/support/files.h"
#include "models/support/limits.h"

#include <QJsonObject>

namespace batchscope::demo {

namespace {

YamlNode::Pointer parseDated(QByteArray text, Timestamp now)
{
    for (const int minutes : {2, 3, 15, 40})
        text.replace(QByteArray::number(minutes) + " minutes ago",
                     toRfc3339(now - 1min * minutes).toLatin1());
    const Result<YamlNode::Pointer> document = parseYaml(text);
    if (!document)
        qFatal("One of the demo's files is broken: %s", qPrintable(document.error().message));
    return *document;
}

void publishSection(ObjectApi &api, const YamlNode::Pointer &document, QStringView section, Timestamp now)
{
    std::optional<Error> problem;
    for (const YamlValue &collection : YamlValue(document, &problem)[section].members()) {
        const QStringList path = collection.key().split(u'/');

        for (Duration age = 25min; const YamlValue &item : collection.items()) {
            QJsonObject object = item.toJson().toObject();
            QJsonObject metadata = object.value(u"metadata").toObject();
            if (!metadata.contains(u"creationTimestamp"))
                metadata.insert(u"creationTimestamp", toRfc3339(now - age));
            object.insert(u"metadata", metadata);
            api.put({path.value(0), path.value(2), path.value(1), metadata.contains(u"namespace")}, object);
            // Each object is a little younger than the one above it, which puts the queues in order.
            age -= age > 1min ? 1min : 0min;
        }
    }
}

} // namespace

FixedObjects::FixedObjects(const QString &file, Timestamp now)
    : m_text(readFile(u":/"_s + file, limits::kubeconfigBytes).value_or(QByteArray())),
      m_document(parseDated(m_text, now)),
      m_start(now)
{
}

void FixedObjects::publish(ObjectApi &api) const
{
    publishSection(api, m_document, u"objects", m_start);
}

void FixedObjects::renew(ObjectApi &api, Timestamp now) const
{
    publishSection(api, parseDated(m_text, now), u"renewed", now);
}

std::optional<QByteArray> FixedObjects::answer(const std::string &path) const
{
    std::optional<Error> problem;
    const YamlValue page = YamlValue(m_document, &problem)[u"pages"][QString::fromStdString(path)];
    return page.exists() ? std::optional(page.string().toUtf8()) : std::nullopt;
}

} // namespace batchscope::demo
