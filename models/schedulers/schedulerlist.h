#pragma once

#include "models/schedulers/schedulerplugin.h"
#include "models/support/settings.h"

namespace batchscope {

/// Every scheduler, in the order in which a job meets them.
const std::vector<const SchedulerPlugin *> &allSchedulers();

std::vector<const MarkReader *> allMarkReaders();

/// The rules for every component that Batchscope scrapes unasked.
std::vector<TargetRule> builtInTargetRules();

/// Schemas that keep the annotations which any scheduler reads, and those that name a job's owner.
ProtobufSchemas schemasWithSchedulers(const QStringList &ownerKeys = usualOwnerKeys());

/// An empty snapshot with a state for each of `allSchedulers`, in their order.
Snapshot snapshotWithSchedulers(const Catalogue &catalogue);

} // namespace batchscope
