#include "models/metrics/nodenames.h"

#include <QUrl>

namespace batchscope {

const QStringList &NodeNames::labels()
{
    static const QStringList names =
        u"node Hostname hostname kubernetes_node nodename instance pod"_s.split(u' ');
    return names;
}

QString NodeNames::nodeIn(const Labels &series) const
{
    for (const QString &label : labels()) {
        const QString value = series.value(label);
        const QString alias =
            label == u"instance" && !byAlias.contains(value) ? QUrl(u"//"_s + value).host() : value;
        if (const auto node = byAlias.constFind(alias); node != byAlias.cend())
            return *node;
    }
    return {};
}

} // namespace batchscope
