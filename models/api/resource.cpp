#include "models/api/resource.h"

#include "models/api/request.h"

namespace batchscope {

QString Resource::path(const QString &inNamespace) const
{
    QStringList segments =
        group.isEmpty() ? QStringList{u"api"_s, version} : QStringList{u"apis"_s, group, version};
    if (!inNamespace.isEmpty())
        segments << u"namespaces"_s << inNamespace;
    segments << plural;

    QString path;
    for (const QString &segment : std::as_const(segments))
        path += u'/' + encodeSegment(segment);
    return path;
}

} // namespace batchscope
