#include "models/metrics/gpuqueries.h"

#include "models/metrics/gpuexporters.h"
#include "models/metrics/gpufaults.h"
#include "models/metrics/nodenames.h"
#include "models/metrics/promql.h"

#include <map>

namespace batchscope {

namespace {

QString samplesExpressionOf(const GpuExporter &exporter)
{
    // A label that tells one metric's parts apart may tell another's engines apart, and those are too many
    // to fetch. So only metrics that need the same labels are grouped together.
    std::map<QStringList, QStringList> byLabels;
    for (const GpuMetric &metric : exporter.metrics) {
        for (const QString &name : metric.names)
            byLabels[metric.parts + metric.where.keys()].append(namedAs(name, name));
    }
    for (const QString &name : exporter.isDcgm ? GpuFault::metricNames() : QStringList())
        byLabels[{}].append(namedAs(name, name));

    const QStringList common = QStringList{nameLabel} + exporter.labels.read() + NodeNames::labels();
    QStringList terms;
    for (const auto &[labels, metrics] : byLabels)
        terms.append(grouped(u"max"_s, common + labels, metrics.join(u" or ")));
    return terms.join(u" or ");
}

QString composeGpuSamplesExpression()
{
    QStringList terms;
    for (const GpuExporter &exporter : gpuExporters())
        terms.append(samplesExpressionOf(exporter));
    return terms.join(u" or ");
}

} // namespace

const QString &gpuSamplesExpression()
{
    static const QString expression = composeGpuSamplesExpression();
    return expression;
}

QString gpuNodesExpression(const GpuExporter &exporter)
{
    const QString ofFirstCard = exporter.firstCard.isEmpty()
                                    ? QString()
                                    : uR"({%1="%2"})"_s.arg(exporter.labels.card, exporter.firstCard);
    QStringList terms;
    QStringList ownLabels = exporter.labels.read() + exporter.labels.ignored;
    for (const GpuMetric &metric : exporter.metrics) {
        // Under MIG, a card has no series of utilization.
        if (metric.gives != GpuMeasure::Utilization && metric.gives != GpuMeasure::InstanceUtilization &&
            metric.gives != GpuMeasure::MemoryFree)
            continue;
        ownLabels += metric.parts;
        for (const QString &name : metric.names)
            terms.append(name + ofFirstCard);
    }
    // DCGM's series keep all their labels. `scopeOf` knows those labels, and uses the first card's UUID to
    // tell apart two machines of the same name.
    if (exporter.isDcgm)
        return terms.join(u" or ");
    ownLabels.removeIf([](const QString &label) { return NodeNames::labels().contains(label); });
    return u"max without (%1) (%2)"_s.arg(ownLabels.join(u','), terms.join(u" or "));
}

} // namespace batchscope
