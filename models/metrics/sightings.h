#pragma once

#include "models/metrics/metricvalues.h"
#include "models/metrics/nodenames.h"

#include <QSet>

namespace batchscope {

/// The series by which a store is seen to know nodes, and what groups of them say about their cluster.

/// Asks for those series.
const QString &sightingsExpression();

/// One series that names a node.
struct Sighting {
    const Labels *labels = nullptr; ///< They belong to the answer.
    QString witness;                ///< The kind of series.
    QString ourNode;                ///< Empty unless the node is ours.
    QString otherName;              ///< Empty if the node is ours.
    bool isForeign = false; ///< The node is known not to be ours, which takes a list of all our nodes.

    /// False for node-exporter, which also runs on machines outside any cluster, and often goes by a name
    /// that no node has.
    bool isOfSomeCluster() const;
    /// True for kube-state-metrics, which has a series for every node of its cluster.
    bool isFromFullList() const;
    QStringList valuesOf(const QStringList &names) const;
};

using Sightings = std::vector<Sighting>;

Sightings sightingsIn(const std::vector<MetricValue> &answer, const NodeNames &names);

/// Whether one of our nodes' names may stand for two machines. Series that do not say which machine they are
/// of are told apart by these labels.
bool hasTwins(const Sightings &sightings, const QStringList &labels);

/// Sightings that agree in some labels, and so may be of one cluster.
struct SightingGroup {
    QStringList values; ///< Of those labels.
    Sightings sightings;
    QSet<QString> ourNodes;
    qsizetype foreignNodes = 0;
    bool isOfSomeCluster = false; ///< One of its sightings is.
    bool hasFullList = false;

    SightingGroup(QStringList labelValues, Sightings members);

    bool isUnlabelled() const { return values.join(QString()).isEmpty(); }
    bool isMostlyForeign() const { return isOfSomeCluster && foreignNodes > ourNodes.size(); }
    bool mayBeOurs(const NodeNames &names) const;
    /// The nodes that are both its own and ours, as a share of those that are either.
    double likeness(const NodeNames &names) const;
    /// Whether both have the same kind of series for one of our nodes.
    bool overlaps(const SightingGroup &other) const;
};

/// In the order of their values, so a group without the labels comes first.
std::vector<SightingGroup> groupedBy(const QStringList &labels, const Sightings &sightings);

} // namespace batchscope
