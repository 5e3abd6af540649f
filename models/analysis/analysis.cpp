#include "models/analysis/analysis.h"

namespace batchscope {

bool Analysis::knowsAll(FindingKind kind) const
{
    switch (kind) {
    case FindingKind::IdleGpus:
        return source(sources::gpus).state == SourceState::Ok && jobs.coverage == Coverage::All &&
               !isIdlenessUndecided;
    case FindingKind::HotNode:
        return source(usageSource).state == SourceState::Ok && nodes.coverage == Coverage::All;
    case FindingKind::FaultyNode:
    case FindingKind::SuspectNode:
        return nodes.coverage == Coverage::All && !source(sources::gpus).hasFailed() &&
               source(sources::gpus).state != SourceState::Loading;
    case FindingKind::CrashLoop:
        return jobs.coverage == Coverage::All && source(sources::pods).coverage == Coverage::All;
    case FindingKind::InertPlugin:
        return knowsLoadPlugins();
    default:
        return findings.coverage == Coverage::All;
    }
}

} // namespace batchscope
