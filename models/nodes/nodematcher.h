#pragma once

#include "models/cluster/records.h"

#include <QBitArray>
#include <QHash>

namespace batchscope {

/// How far a pod's own tolerations are the last word.
enum class Taints {
    Respected,
    /// For a pod that does not exist yet. Many API servers let a new pod tolerate the taint that is named
    /// after a device.
    ExceptOfDevices,
    Ignored
};

/// Finds the nodes that a placement allows, as one bit for each node. It groups nodes by label value and by
/// taint, so that thousands of placements cost little on thousands of nodes.
class NodeMatcher
{
public:
    struct Match {
        QBitArray selected; ///< By selector and affinity.
        QBitArray ever;     ///< Those of them whose lasting taints it tolerates.
        QBitArray now;      ///< Those of them whose every taint it tolerates.
    };

    enum class Among { Lasting, All };

    explicit NodeMatcher(const QList<const NodeRecord *> &nodes);

    /// `added` holds the labels and tolerations that the pod will be given too, and may be null. It must last
    /// as long as the matcher.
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
    /// Each key is also in a key of `m_matches`, so its address is not used again.
    mutable QHash<const Placement *, QBitArray> m_selected;
    mutable QHash<std::pair<std::pair<const Placement *, const Placement *>, int>, KnownMatch> m_matches;
};

} // namespace batchscope
