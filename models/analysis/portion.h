#pragma once

#include "models/analysis/provenance.h"

namespace batchscope {

/// What a view needs of a cluster. The portions load one after another.
enum class Portion { Queues, Nodes, Everything };

/// Whether every source that the portion is made from has answered or failed.
bool hasLoaded(Portion portion, const Provenance &from);

} // namespace batchscope
