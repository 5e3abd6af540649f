#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// From the best to the worst.
enum class Health { Ok, Unknown, Suspect, Faulty };
inline constexpr std::array allHealths{Health::Ok, Health::Unknown, Health::Suspect, Health::Faulty};

QString keyOf(Health health);
QString labelOf(Health health);

struct NodeProblem {
    enum class Kind {
        NotReady,
        Xid,
        Ecc,
        RowRemap,
        Throttling,
        UnhealthyDevices,
        MissingGpus,
        Condition,
        RepeatedFailures
    };

    Kind kind = Kind::Condition;
    Health severity = Health::Suspect;
    QString message; ///< Whole sentences.
    std::optional<Timestamp> since;
    QString device; ///< Empty unless it is about one GPU.
    bool isAboutGpus = false;
};

QString keyOf(NodeProblem::Kind kind);
/// A few words for the kind that has this key.
QString labelOfProblem(const QString &key);

struct NodeHealth {
    Health state = Health::Ok;
    std::vector<NodeProblem> problems; ///< The worst first.
    QString whyUnknown;

    void add(NodeProblem problem);
    /// The messages of its problems, or else why it is unknown.
    QString describe() const;
};

/// By the node's object and its GPUs' readings. The failures of jobs are not counted here.
NodeHealth healthOf(const NodeRecord &node, const Snapshot &snapshot, Timestamp now);

/// Unknown for a condition that we cannot judge.
Health healthOf(const NodeCondition &condition);

} // namespace batchscope
