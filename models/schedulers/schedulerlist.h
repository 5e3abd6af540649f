#pragma once

#include "models/schedulers/schedulerplugin.h"

namespace batchscope {

/// Every scheduler, in the order in which a job meets them.
const std::vector<const SchedulerPlugin *> &allSchedulers();

std::vector<const MarkReader *> allMarkReaders();

/// The rules for every component that Batchscope scrapes unasked.
std::vector<TargetRule> builtInTargetRules();

/// Schemas that keep the annotations which any scheduler reads.
ProtobufSchemas schemasWithSchedulers();

/// An empty snapshot with a state for each of `allSchedulers`, in their order.
Snapshot snapshotWithSchedulers(const Catalogue &catalogue);

} // namespace batchscope
