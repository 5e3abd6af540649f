#include "models/metrics/sightings.h"

#include "models/metrics/gpuexporters.h"
#include "models/metrics/gpuqueries.h"
#include "models/metrics/promql.h"

#include <map>

namespace batchscope {

namespace {

constexpr auto fromKubeState = "kube_node_info"_L1;
constexpr auto fromDcgm = "DCGM"_L1;

/// The labels of a series that may name its node.
Labels namingLabelsOf(const Labels &labels)
{
    if (labels.value(nameLabel) != fromKubeState)
        return labels;
    // The other labels of kube_node_info are about the exporter's own pod. So is `node`, if Prometheus
    // renamed the original to `exported_node`.
    return {{u"node"_s, labels.value(u"exported_node"_s, labels.value(u"node"_s))}};
}

QString composeSightingsExpression()
{
    QStringList terms{namedAs(gpuNodesExpression(dcgmExporter()), fromDcgm)};
    for (const QString &metric :
         {QString(fromKubeState), u"node_uname_info"_s, u"node_memory_MemTotal_bytes"_s})
        terms.append(namedAs(metric, metric));

    // The other GPU exporters can be given any labels, which may look like those of a cluster. So they are
    // asked only where nothing else names a node.
    QStringList lastResort;
    for (const GpuExporter &exporter : gpuExporters()) {
        if (!exporter.isDcgm)
            lastResort.append(namedAs(gpuNodesExpression(exporter), exporter.name));
    }
    return u"(%1) or on () (%2)"_s.arg(terms.join(u" or "), lastResort.join(u" or "));
}

} // namespace

const QString &sightingsExpression()
{
    static const QString expression = composeSightingsExpression();
    return expression;
}

bool Sighting::isOfSomeCluster() const
{
    return witness == fromKubeState || witness == fromDcgm || gpuExporterNamed(witness);
}

bool Sighting::isFromFullList() const
{
    return witness == fromKubeState;
}

QStringList Sighting::valuesOf(const QStringList &names) const
{
    QStringList values;
    for (const QString &name : names)
        values.append(labels->value(name));
    return values;
}

Sightings sightingsIn(const std::vector<MetricValue> &answer, const NodeNames &names)
{
    Sightings sightings;
    sightings.reserve(answer.size());
    for (const MetricValue &one : answer) {
        const Labels naming = namingLabelsOf(one.labels);
        Sighting &sighting =
            sightings.emplace_back(Sighting{&one.labels, one.labels.value(nameLabel), names.nodeIn(naming)});
        for (const QString &label : NodeNames::labels()) {
            if (sighting.ourNode.isEmpty() && sighting.otherName.isEmpty())
                sighting.otherName = naming.value(label);
        }
        sighting.isForeign = names.isComplete && !sighting.otherName.isEmpty();
    }
    return sightings;
}

bool hasTwins(const Sightings &sightings, const QStringList &labels)
{
    QHash<std::pair<QString, QString>, QStringList> machines;
    return std::ranges::any_of(sightings, [&](const Sighting &one) {
        const QString id = one.valuesOf({u"UUID"_s, u"uuid"_s, u"system_uuid"_s}).join(QString());
        const QStringList machine = id.isEmpty() ? one.valuesOf(labels) : QStringList{id};
        const QStringList before = std::exchange(machines[{one.witness, one.ourNode}], machine);
        return !one.ourNode.isEmpty() && !before.isEmpty() && before != machine;
    });
}

SightingGroup::SightingGroup(QStringList labelValues, Sightings members)
    : values(std::move(labelValues)),
      sightings(std::move(members)),
      isOfSomeCluster(std::ranges::any_of(sightings, &Sighting::isOfSomeCluster)),
      hasFullList(std::ranges::any_of(sightings, &Sighting::isFromFullList))
{
    // Each exporter has its own name for a foreign node, so count per kind of series and take the maximum.
    // Only the most reliable kinds in the group are counted.
    QHash<QString, QSet<QString>> foreignByWitness;
    for (const Sighting &one : sightings) {
        const bool isSurest = hasFullList ? one.isFromFullList() : one.isOfSomeCluster() == isOfSomeCluster;
        if (!one.ourNode.isEmpty())
            ourNodes.insert(one.ourNode);
        if (one.isForeign && isSurest)
            foreignNodes = std::max(foreignNodes, (foreignByWitness[one.witness] << one.otherName).size());
    }
}

bool SightingGroup::mayBeOurs(const NodeNames &names) const
{
    return ourNodes.size() > foreignNodes && (!hasFullList || 2 * ourNodes.size() >= names.count);
}

double SightingGroup::likeness(const NodeNames &names) const
{
    return double(ourNodes.size()) / double(std::max<qsizetype>(names.count + foreignNodes, 1));
}

bool SightingGroup::overlaps(const SightingGroup &other) const
{
    QSet<std::pair<QString, QString>> seen;
    for (const Sighting &one : sightings)
        seen.insert({one.witness, one.ourNode});
    return std::ranges::any_of(other.sightings, [&](const Sighting &one) {
        return !one.ourNode.isEmpty() && seen.contains({one.witness, one.ourNode});
    });
}

std::vector<SightingGroup> groupedBy(const QStringList &labels, const Sightings &sightings)
{
    std::map<QStringList, Sightings> byValues;
    for (const Sighting &one : sightings)
        byValues[one.valuesOf(labels)].push_back(one);
    std::vector<SightingGroup> groups;
    groups.reserve(byValues.size());
    for (auto &[values, members] : byValues)
        groups.emplace_back(values, std::move(members));
    return groups;
}

} // namespace batchscope
