#pragma once

#include "models/cluster/recordtable.h"

namespace batchscope {

/// Records of the objects that autoscalers keep in a cluster. Their events are in EventNotes.

/// Nodes that were ordered: a ProvisioningRequest, or a NodeClaim of Karpenter.
struct NodeOrder : Identity {
    enum class State {
        /// The order says nothing of a new node: it is untouched, fulfilled, or only checks for room.
        Silent,
        Coming,
        Failing
    };

    Uid owner;
    State state = State::Silent;
    std::optional<Timestamp> since;
    QString message; ///< The autoscaler's own message, such as why the order fails.

    bool operator==(const NodeOrder &) const = default;
};

/// A NodePool of Karpenter.
struct NodePoolRecord : Identity {
    ResourceList limits;
    ResourceList used;

    bool operator==(const NodePoolRecord &) const = default;
};

/// What the Cluster Autoscaler last found of one node group.
struct ScaleUpStatus {
    QString state; ///< The autoscaler's own word, such as InProgress or Backoff.
    std::optional<Timestamp> probedAt;
    QString error;

    bool operator==(const ScaleUpStatus &) const = default;
};

struct AutoscalerTables {
    NamedTable<NodeOrder> provisioningRequests;
    NamedTable<NodeOrder> nodeClaims;
    NamedTable<NodePoolRecord> nodePools;
    QHash<QString, ScaleUpStatus> nodeGroups;
};

} // namespace batchscope
