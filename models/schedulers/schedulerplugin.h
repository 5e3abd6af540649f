#pragma once

#include "models/admission/scheduler.h"
#include "models/cluster/decoders.h"
#include "models/readers/readerset.h"

namespace batchscope {

class Prometheus;

/// All that Batchscope knows about one scheduler: its rules, its labels and annotations on jobs and pods, and
/// which objects to read.
class SchedulerPlugin : public Scheduler, public MarkReader
{
public:
    /// Where a scheduler's readers go, and what they fill.
    struct Wiring {
        ReaderSet &readers;
        Decoder &decoder;
        Snapshot &snapshot;
        SchedulerState &state;
        Prometheus *prometheus; ///< The context's Prometheus. Null if it has none.
    };

    virtual SchedulerInfo info() const = 0;
    /// The API groups that its readers need discovery to look at.
    virtual QStringList apiGroups() const { return {info().apiGroup}; }
    /// Which of its pods serve a /metrics page.
    virtual std::vector<TargetRule> targetRules() const { return {}; }
    /// The rules that work out a gang's state from its pods. Null unless the scheduler's pods name their
    /// gang.
    virtual const GangRules *gangRules() const { return nullptr; }
    virtual void addQueueReaders(const Wiring &wiring) const = 0;
    virtual void addConfigurationReader(const Wiring & /*wiring*/) const {}
};

} // namespace batchscope
