#include "models/cluster/objectname.h"

namespace batchscope {

ObjectName ObjectName::ofJob(const QString &context, const QString &resource, const QString &qualifiedName,
                             const QByteArray &uid)
{
    return {context, resource, qualifiedName.section(u'/', 0, 0), qualifiedName.section(u'/', 1),
            uid.startsWith(podGroupUidPrefix)};
}

QStringList ObjectName::describeArguments() const
{
    QStringList words{u"--context="_s + context};
    if (!namespaceName.isEmpty())
        words.append(u"--namespace="_s + namespaceName);
    words.append(u"describe"_s);
    return isPodGroup ? words << resource << u"--selector="_s + podSelector()
                      : words << resource + u'/' + name;
}

} // namespace batchscope
