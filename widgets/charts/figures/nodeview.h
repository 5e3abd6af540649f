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
    /// The key of the label to group by, for `Grouping::Label`.
    QString label;

    struct Group {
        QString name;
        QString filter; ///< The filter that selects the group's nodes in the table. Empty if no filter can.
        std::vector<const NodeRow *> nodes;
    };

    bool isAboutGpus() const { return measure == Measure::GpusHeld || measure == Measure::GpuUse; }
    /// Groups the nodes, with the largest group first. Virtual nodes are left out, and so are nodes without
    /// GPUs if the measure is about GPUs.
    std::vector<Group> groupsIn(const SharedRows<NodeRow> &nodes) const;
    /// Explains that virtual nodes are left out, for a chart that has no nodes to show. Empty if no node is
    /// virtual.
    static QString noteOfVirtualIn(const SharedRows<NodeRow> &nodes);
    /// The node's value of the measure, in percent. A custom metric gives its own value instead, and health
    /// the number of its enum value. Empty if unknown.
    std::optional<double> valueOf(const NodeRow &node) const;
    const Source &sourceIn(const Provenance &from) const;
    /// The end of a figure's id: "", "-memory" and so on.
    QString idSuffix() const;
    bool operator==(const NodeView &) const = default;
};

/// The measure to show by default: GPU use if that is read, else the GPUs held, or CPU in a cluster without
/// GPUs.
Measure usualMeasureFor(const NodeTotals &totals);

/// For each of the node's resources, says how much is used, requested and allocatable.
std::vector<Fact> describeLoad(const NodeRow &node);
/// "usage from metrics.k8s.io", or why there is no usage: not installed, down or forbidden.
QString describeUsageSource(const Provenance &from);

} // namespace batchscope
