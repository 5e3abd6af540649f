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
    QString device; ///< Empty unless the problem is about one GPU.
    bool isAboutGpus = false;
};

QString keyOf(NodeProblem::Kind kind);
/// A short label for the kind of problem that has this key.
QString labelOfProblem(const QString &key);

struct NodeHealth {
    Health state = Health::Ok;
    std::vector<NodeProblem> problems; ///< The worst first.
    QString whyUnknown;

    void add(NodeProblem problem);
    /// The messages of the problems, or else why the health is unknown.
    QString describe() const;
};

/// Judges a node by its object and by the readings of its GPUs. The failures of jobs are not counted here.
NodeHealth healthOf(const NodeRecord &node, const Snapshot &snapshot, Timestamp now);

/// Unknown for a condition that we cannot judge.
Health healthOf(const NodeCondition &condition);

} // namespace batchscope
