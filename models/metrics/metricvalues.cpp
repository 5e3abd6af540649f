#include "models/metrics/metricvalues.h"

namespace batchscope {

QString ApiMetric::chartName() const
{
    return (basePath.contains(u"/external.") ? u"external:"_s : u"custom:"_s) + name;
}

ApiRequest ApiMetric::request(const QString &inNamespace) const
{
    const QString kind = resource();
    QString path = basePath;
    if (namespaced || kind == u"namespaces")
        path += u"/namespaces/"_s + encodeSegment(inNamespace);
    if (kind == u"namespaces")
        path += u"/metrics"_s;
    else if (!kind.isEmpty())
        path += u'/' + encodeSegment(kind) + u"/*"_s;
    const QString metric = kind.isEmpty() ? name : name.section(u'/', 1);
    return {
        .path = path + u'/' + encodeSegment(metric), .kind = RequestKind::Aggregated, .answerWithin = 10s};
}

std::vector<ApiMetric> readOfferedMetrics(const JsonValue &resourceList, const QString &basePath)
{
    std::vector<ApiMetric> metrics;
    for (const JsonValue &resource : resourceList["resources"].items()) {
        const QString name = resource["name"].string();
        // A name of dots would lead out of the API's path.
        if (!name.isEmpty() && !name.split(u'/').contains(u".."_s))
            metrics.push_back({name, basePath,
                               resource["namespaced"].boolean() == true || name.startsWith(u"namespaces/")});
    }
    return metrics;
}

std::vector<MetricValue> readMetricValues(const JsonValue &list)
{
    std::vector<MetricValue> values;
    for (const JsonValue &item : list["items"].items()) {
        const std::optional<Quantity> amount = item["value"].quantity();
        if (!amount)
            continue;
        MetricValue &one = values.emplace_back(MetricValue{{}, amount->approximately()});
        for (const JsonValue &label : item["metricLabels"].members())
            one.labels.insert(fromUtf8(label.key()), label.string());
        for (const std::string_view field : {"namespace", "name"}) {
            if (const QString text = item["describedObject"][field].string(); !text.isEmpty())
                one.labels.insert(fromUtf8(field), text);
        }
    }
    return values;
}

} // namespace batchscope
