#pragma once

#include "models/cluster/records.h"

#include <QBitArray>
#include <QHash>

namespace batchscope {

/// Which taints a pod must tolerate by itself.
enum class Taints {
    Respected,
    /// All but the taints that are named after a device. Use it for a pod that does not exist yet, since many
    /// API servers add those tolerations to a new pod.
    ExceptOfDevices,
    Ignored
};

/// Finds the nodes that a placement allows, as one bit for each node. It groups nodes by label value and by
/// taint, so that thousands of placements cost little on thousands of nodes.
class NodeMatcher
{
public:
    struct Match {
        QBitArray selected; ///< The nodes that match the selector and the affinity.
        QBitArray ever;     ///< The selected nodes whose lasting taints the pod tolerates.
        QBitArray now;      ///< The selected nodes whose every taint the pod tolerates.
    };

    enum class Among { Lasting, All };

    explicit NodeMatcher(const QList<const NodeRecord *> &nodes);

    /// `added` holds the further labels and tolerations that the pod will be given, and may be null. It must
    /// last as long as the matcher.
    Match match(const std::shared_ptr<const Placement> &placement, const Placement *added,
                Taints taints) const;
    /// The taint that keeps the pod off the most of these nodes.
    std::optional<Taint> mainBarrier(const QBitArray &nodes, const Placement &placement,
                                     const Placement *added, Taints taints, Among among) const;

private:
    struct Barrier {
        Taint taint;
        QBitArray nodes;
        bool namesDevice = false;

        bool keepsOff(const Placement &placement, const Placement *added, Taints taints) const;
    };
    struct KnownMatch {
        std::shared_ptr<const Placement> placement; ///< Keeps the address in the key from being used again.
        Match match;
    };
    using NodesByValue = QHash<QString, QList<qsizetype>>;

    const NodesByValue &nodesByValueOf(const QString &label) const;
    QBitArray meetingLabel(const Placement::Requirement &requirement) const;
    QBitArray meetingTerm(const Placement::Term &term) const;
    QBitArray selectedBy(const Placement &placement) const;

    QList<const NodeRecord *> m_nodes;
    QList<Barrier> m_barriers;
    mutable QHash<QString, NodesByValue> m_labels;
    /// Each placement here is also in a key of `m_matches`, so it stays alive and its address is not reused.
    mutable QHash<const Placement *, QBitArray> m_selected;
    mutable QHash<std::pair<std::pair<const Placement *, const Placement *>, int>, KnownMatch> m_matches;
};

} // namespace batchscope
