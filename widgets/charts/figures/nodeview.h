#pragma once

#include "models/analysis/provenance.h"
#include "models/cluster/listing.h"
#include "models/nodes/noderows.h"
#include "widgets/kit/fact.h"

namespace batchscope {

enum class Measure { Cpu, Memory, GpusHeld, GpuUse, Metric, Health };

/// What the figures about nodes show, and how they group them.
struct NodeView {
    enum class Grouping { Pool, Zone, GpuModel, Label };

    Measure measure = Measure::Cpu;
    Grouping grouping = Grouping::Pool;
    QString label;

    struct Group {
        QString name;
        QString filter; ///< Picks its nodes in the table, where one can.
        std::vector<const NodeRow *> nodes;
    };

    bool isAboutGpus() const { return measure == Measure::GpusHeld || measure == Measure::GpuUse; }
    /// The largest first, without virtual nodes. A measure of GPUs leaves out the nodes that have none.
    std::vector<Group> groupsIn(const SharedRows<NodeRow> &nodes) const;
    /// For a chart that is empty. It is empty itself if no node is virtual.
    static QString noteOfVirtualIn(const SharedRows<NodeRow> &nodes);
    /// A percentage, but for a custom metric, and for health, which is its enum's number.
    std::optional<double> valueOf(const NodeRow &node) const;
    const Source &sourceIn(const Provenance &from) const;
    /// The end of a figure's id: "", "-memory" and so on.
    QString idSuffix() const;
    bool operator==(const NodeView &) const = default;
};

/// GPUs before CPU: their use where it is read, and else what is held of them.
Measure usualMeasureFor(const NodeTotals &totals);

/// Of each resource, what is used and requested of the allocatable.
std::vector<Fact> describeLoad(const NodeRow &node);
/// "Usage from metrics.k8s.io", or why there is none: not installed, down or forbidden.
QString describeUsageSource(const Provenance &from);

} // namespace batchscope
