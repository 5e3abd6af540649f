#include "models/readers/manifest.h"

#include "models/support/yamlwriter.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace batchscope {

ApiRequest manifestRequest(const Resource &resource, const ObjectName &object)
{
    return {resource.path(object.namespaceName),
            {object.isPodGroup ? std::pair(u"labelSelector"_s, object.podSelector())
                               : std::pair(u"fieldSelector"_s, QString(u"metadata.name="_s + object.name))}};
}

Result<QString> manifestIn(const ApiResponse &answer, const Resource &resource, const ObjectName &object)
{
    const QJsonObject list = QJsonDocument::fromJson(answer.body).object();
    if (!list.contains(u"items"))
        return fail(tr("The server's answer is no list of objects."));
    QStringList documents;
    for (const auto &entry : list.value(u"items").toArray()) {
        QJsonObject item = entry.toObject();
        QJsonObject metadata = item.value(u"metadata").toObject();
        if (!object.isPodGroup && metadata.value(u"name") != object.name)
            continue;
        metadata.remove(u"managedFields");
        item.insert(u"metadata", metadata);
        // The items in a list of a built-in kind do not repeat these two.
        item.insert(u"apiVersion",
                    resource.group.isEmpty() ? resource.version : resource.group + u'/' + resource.version);
        if (const QString kind = list.value(u"kind").toString();
            !item.contains(u"kind") && kind.endsWith(u"List"))
            item.insert(u"kind", kind.chopped(4));
        documents.append(withControlsEscaped(QString::fromUtf8(toYaml(item))));
    }
    if (documents.isEmpty())
        return fail(ErrorKind::NotFound, tr("The cluster no longer has %1.").arg(plainLine(object.name)));
    return documents.join(u"---\n");
}

} // namespace batchscope
