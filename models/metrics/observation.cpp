#include "models/metrics/observation.h"

#include <cmath>

namespace batchscope {

QString metric::counting(const QString &objects, const QString &event)
{
    return u"batchscope_%1_%2_total"_s.arg(objects, event);
}

QString metric::reportedByOperators(const QString &event)
{
    return u"operators:jobs_%1_total"_s.arg(event);
}

QString metric::recordedAs(const QString &metric)
{
    if (!metric.startsWith(u"batchscope_") || metric.startsWith(u"batchscope_pool_"))
        return metric;
    const QString objects = metric.section(u'_', 1, 1);
    return objects.endsWith(u's') ? objects : objects + u's';
}

const QStringList &jobEventNames()
{
    static const QStringList names{u"created"_s, u"deleted"_s, u"successful"_s, u"failed"_s, u"restarted"_s};
    return names;
}

Observation recording(const QString &of, TimeRange span, Labels scope)
{
    scope.insert(u"of"_s, of);
    return {metric::recorded, scope, Observation::Kind::Increase, toSeconds(span.to - span.from), span};
}

Labels inBucket(Labels labels, double above, double upTo)
{
    labels.insert(u"above"_s, QString::number(above));
    labels.insert(u"le"_s, QString::number(upTo));
    return labels;
}

} // namespace batchscope
