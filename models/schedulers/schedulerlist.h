#pragma once

#include "models/schedulers/schedulerplugin.h"
#include "models/support/settings.h"

namespace batchscope {

/// Every scheduler, in the order in which a job meets them.
const std::vector<const SchedulerPlugin *> &allSchedulers();

std::vector<const MarkReader *> allMarkReaders();

/// The rules that find the components which Batchscope scrapes by default.
std::vector<TargetRule> builtInTargetRules();

/// Protobuf schemas that keep the annotations which any scheduler reads, and the annotations that name a
/// job's owner.
ProtobufSchemas schemasWithSchedulers(const QStringList &ownerKeys = usualOwnerKeys());

/// An empty snapshot with a state for each of `allSchedulers`, in their order.
Snapshot snapshotWithSchedulers(const Catalogue &catalogue);

} // namespace batchscope
