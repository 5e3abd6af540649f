#pragma once

#include "models/cluster/records.h"

namespace batchscope {

/// Accelerators as device plugins offer them: whole, as replicas, or in slices.

QString keyOf(DeviceKind kind);

void readRegisteredCards(NodeRecord &node, const JsonValue &annotations);
/// For a node whose other fields are filled in. Its labels tell what a unit is where the resource's name does
/// not.
QList<DeviceUnit> partUnitsOf(const NodeRecord &node);

/// The node is null where it is not known.
DeviceUnit unitOf(const ResourceName &resource, const NodeRecord *node);

/// What all the resources have in common that stand for the same cards, such as "nvidia.com".
QStringView vendorOf(const ResourceName &resource);

/// The cards of one vendor behind the node's capacity, healthy or not. Nothing if its object does not tell.
std::optional<qint64> cardsBehindResources(const NodeRecord &node, QStringView vendor);

/// The labels that name the model of a node's accelerators. The first that a node has counts.
const QStringList &gpuModelLabels();
/// Empty if the labels name none.
QString gpuModelIn(const QMap<QString, QString> &nodeLabels);

} // namespace batchscope
