#pragma once

#include "models/cluster/resourcelist.h"

/// Amounts of resources, as people read them.
namespace batchscope {

/// "16", "2.5", "64 GiB".
QString formatAmount(const ResourceName &resource, Quantity amount);
/// "16 GPUs", "2.5 cores", "64 GiB of memory", "4 amd.com/gpu".
QString describeAmount(const ResourceName &resource, Quantity amount);
/// "16", "2500m", "64Gi": exact, and as a manifest would have it.
QString asManifestQuantity(const ResourceName &resource, Quantity amount);
/// "8 GPUs, 64 cores, 512 GiB of memory", with devices first.
QString describeRequests(const ResourceList &requests);

} // namespace batchscope
