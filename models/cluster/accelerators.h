#pragma once

#include "models/cluster/records.h"

namespace batchscope {

/// Works out how the resources of device plugins map to physical cards. A unit of a resource may be a whole
/// card, a replica or a slice.

QString keyOf(DeviceKind kind);

void readRegisteredCards(NodeRecord &node, const JsonValue &annotations);
/// Describes each of the node's accelerator resources whose unit is not a whole card. Call it once the node's
/// other fields are filled in, since labels say what a unit is when the resource's name does not.
QList<DeviceUnit> partUnitsOf(const NodeRecord &node);

/// What one unit of the resource is on the node. `node` is null if the node is not known.
DeviceUnit unitOf(const ResourceName &resource, const NodeRecord *node);

/// The domain, such as "nvidia.com", that is common to all the resources which stand for the same cards.
QStringView vendorOf(const ResourceName &resource);

/// How many of the vendor's physical cards are behind the node's capacity, healthy or not. Empty if the Node
/// object does not tell.
std::optional<qint64> cardsBehindResources(const NodeRecord &node, QStringView vendor);

/// The labels that name the model of a node's accelerators, in order of preference.
const QStringList &gpuModelLabels();
/// The model that the first of `gpuModelLabels` on the node names. Empty if the node has none of them.
QString gpuModelIn(const QMap<QString, QString> &nodeLabels);

} // namespace batchscope
