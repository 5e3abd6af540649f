#pragma once

#include "models/metrics/metricvalues.h"
#include "models/metrics/nodenames.h"

#include <QSet>

namespace batchscope {

/// The series by which a store is seen to know nodes, and what groups of them say about their cluster.

/// The PromQL that asks a store for the series that name nodes.
const QString &sightingsExpression();

/// One series that names a node.
struct Sighting {
    const Labels *labels = nullptr; ///< Points into the answer, which must outlive the sighting.
    QString witness;   ///< The kind of series: a metric's name, "DCGM", or another GPU exporter's name.
    QString ourNode;   ///< Empty unless the node is ours.
    QString otherName; ///< The name that the series gives a node that is not ours. Otherwise empty.
    /// The node is known not to be ours. That can be known only if we can list all nodes.
    bool isForeign = false;

    /// Whether the series proves that its machine is a node of some cluster. False for node-exporter, which
    /// also runs outside clusters, and often names a machine differently from its node.
    bool isOfSomeCluster() const;
    /// True for kube-state-metrics, which has a series for every node of its cluster.
    bool isFromFullList() const;
    QStringList valuesOf(const QStringList &names) const;
};

using Sightings = std::vector<Sighting>;

Sightings sightingsIn(const std::vector<MetricValue> &answer, const NodeNames &names);

/// Whether the name of one of our nodes may stand for two machines. Machines are told apart by their UUIDs,
/// or by `labels` if a series has no UUID.
bool hasTwins(const Sightings &sightings, const QStringList &labels);

/// Sightings that agree in some labels, and so may be of one cluster.
struct SightingGroup {
    QStringList values; ///< The values of the labels that the sightings were grouped by.
    Sightings sightings;
    QSet<QString> ourNodes;
    qsizetype foreignNodes = 0;
    bool isOfSomeCluster = false; ///< True if any of the sightings `isOfSomeCluster`.
    bool hasFullList = false;

    SightingGroup(QStringList labelValues, Sightings members);

    bool isUnlabelled() const { return values.join(QString()).isEmpty(); }
    bool isMostlyForeign() const { return isOfSomeCluster && foreignNodes > ourNodes.size(); }
    bool mayBeOurs(const NodeNames &names) const;
    /// How well the group's nodes match ours, from 0 to 1: the nodes in both, divided by the nodes in either.
    double likeness(const NodeNames &names) const;
    /// Whether both have the same kind of series for one of our nodes.
    bool overlaps(const SightingGroup &other) const;
};

/// Groups the sightings by their values of these labels. The groups are sorted by those values, so a group
/// without the labels comes first.
std::vector<SightingGroup> groupedBy(const QStringList &labels, const Sightings &sightings);

} // namespace batchscope
