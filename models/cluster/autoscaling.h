#pragma once

#include "models/cluster/recordtable.h"

namespace batchscope {

/// What autoscalers keep in a cluster, apart from their events.

/// Nodes that were ordered: a ProvisioningRequest, or a NodeClaim of Karpenter.
struct NodeOrder : Identity {
    enum class State {
        Silent, ///< It says nothing of any node: it is untouched, fulfilled, or only checks for room.
        Coming,
        Failing
    };

    Uid owner;
    State state = State::Silent;
    std::optional<Timestamp> since;
    QString message; ///< Why it fails, in the autoscaler's words.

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
    QString state; ///< Its own word, such as InProgress or Backoff.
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
