#pragma once

#include "models/analysis/provenance.h"

namespace batchscope {

/// The part of a cluster that a view needs. The portions finish loading at different times.
enum class Portion { Queues, Nodes, Everything };

/// Whether every source that the portion is made from has answered or failed.
bool hasLoaded(Portion portion, const Provenance &from);

} // namespace batchscope
