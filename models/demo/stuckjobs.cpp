#include "models/demo/stuckjobs.h"

#include "models/support/files.h"
#include "models/support/limits.h"
#include "models/support/yaml.h"

namespace batchscope::demo {

void publishStuckJobs(ObjectApi &api, Timestamp now)
{
    const auto dated = [now](QByteArray text) {
        for (const int minutes : {2, 3})
            text.replace(QByteArray::number(minutes) + " minutes ago",
                         toRfc3339(now - 1min * minutes).toLatin1());
        return parseYaml(text);
    };
    const Result<YamlNode::Pointer> document =
        readFile(u":/demo-stuck-jobs.yaml"_s, limits::kubeconfigBytes).and_then(dated);
    if (!document)
        qFatal("The demo's stuck jobs are broken: %s", qPrintable(document.error().message));

    std::optional<Error> problem;
    for (const YamlValue &collection : YamlValue(*document, &problem)[u"objects"].members()) {
        const QStringList path = collection.key().split(u'/');
        for (Duration age = 25min; const YamlValue &item : collection.items()) {
            QJsonObject object = item.toJson().toObject();
            QJsonObject metadata = object.value(u"metadata").toObject();
            metadata.insert(u"creationTimestamp", toRfc3339(now - age));
            object.insert(u"metadata", metadata);
            api.put({path.value(0), path.value(2), path.value(1), metadata.contains(u"namespace")}, object);
            // Each object is a little younger than the one above it, which puts the queues in order.
            age -= 1min;
        }
    }
}

} // namespace batchscope::demo
