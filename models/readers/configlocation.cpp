#include "models/readers/configlocation.h"

#include "models/api/request.h"
#include "models/api/resource.h"
#include "models/metrics/targets.h"

#include <QDir>

#include <algorithm>

namespace batchscope {

namespace {

JsonValue named(const JsonValue &list, std::string_view name)
{
    const std::vector<JsonValue> items = list.items();
    const auto found =
        std::ranges::find_if(items, [&](const JsonValue &item) { return item["name"].text() == name; });
    return found == items.end() ? JsonValue() : *found;
}

JsonValue managerOf(const JsonValue &pod)
{
    JsonValue manager = named(pod["containers"], "manager");
    if (const std::vector<JsonValue> containers = pod["containers"].items();
        !manager.exists() && !containers.empty())
        manager = containers.front();
    return manager;
}

struct MountedFile {
    std::string_view volume;
    QString pathInVolume;
};

std::optional<MountedFile> findMount(const JsonValue &container, const QString &file)
{
    std::optional<MountedFile> best;
    qsizetype bestLength = -1;
    for (const JsonValue &mount : container["volumeMounts"].items()) {
        const QString at = QDir::cleanPath(mount["mountPath"].string());
        if ((file != at && !file.startsWith(at + u'/')) || at.size() < bestLength)
            continue;
        const QString inVolume = mount["subPath"].string() + file.sliced(at.size());
        best = {mount["name"].text(), inVolume.startsWith(u'/') ? inVolume.sliced(1) : inVolume};
        bestLength = at.size();
    }
    return best;
}

} // namespace

Result<ConfigLocation> locateConfig(const JsonValue &deployment, const QString &flag)
{
    ConfigLocation location{deployment["metadata"]["namespace"].string(),
                            deployment["metadata"]["name"].string()};
    const JsonValue pod = deployment["spec"]["template"]["spec"];
    const JsonValue manager = managerOf(pod);

    const QStringList files = flagValues(manager, flag);
    const QString file = files.value(files.size() - 1);
    if (file.isEmpty())
        return location;
    // The image's working directory is the root.
    const std::optional<MountedFile> mount =
        findMount(manager, QDir::cleanPath(QDir::root().absoluteFilePath(file)));
    const JsonValue configMap = mount ? named(pod["volumes"], mount->volume)["configMap"] : JsonValue();
    if (!mount || !configMap.exists()) {
        return fail(tr("The Deployment %1/%2 reads %3, which no ConfigMap provides.")
                        .arg(location.namespaceName, location.deployment, plainLine(file)));
    }

    location.configMap = configMap["name"].string();
    location.key = mount->pathInVolume;
    for (const JsonValue &item : configMap["items"].items()) {
        if (item["path"].string() == mount->pathInVolume)
            location.key = item["key"].string();
    }
    return location;
}

QString versionOf(const JsonValue &deployment)
{
    const QString image = managerOf(deployment["spec"]["template"]["spec"])["image"].string();
    const QString tag = image.section(u'@', 0, 0).section(u'/', -1).section(u':', 1);
    return plainLine(
        tag.isEmpty() ? deployment["metadata"]["labels"]["app.kubernetes.io/version"].string() : tag, 40);
}

QString ConfigLocation::path() const
{
    return Resource{{}, u"configmaps"_s, u"v1"_s}.path(namespaceName) + u'/' + encodeSegment(configMap);
}

} // namespace batchscope
