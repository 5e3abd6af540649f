#pragma once

#include "models/simulation/seating.h"

#include <set>

namespace batchscope {

/// The contenders whose pods want nodes. Refused contenders with equal needs form a group, which is not tried
/// again until room or quota is freed that could help it.
class PodLines
{
public:
    explicit PodLines(const Cast &cast) : m_cast(&cast), m_groupOf(size_t(cast.size()), -1) {}

    void add(int contender);
    void remove(int contender);
    void noteRoomOn(const std::vector<qsizetype> &nodes);
    void noteQuota() { m_hasMoreQuota = true; }
    /// Places pods by priority and age. Returns the contenders that got any node.
    std::vector<int> settle(Seating &seating, Queues &queues);

    /// Why the contender was last refused. Empty if it is in no group of refused contenders.
    std::optional<Seating::Outcome> obstacleOf(int contender) const;
    /// A measure of the work done so far, in the units of `JobGate::effort`.
    qint64 effort() const { return m_effort; }

private:
    /// A rank, and a contender.
    using Place = std::pair<int, int>;
    struct Group {
        std::set<Place> waiting;
        Seating::Outcome obstacle = Seating::Outcome::LacksRoom;
    };

    void putToSleep(int contender, Seating::Outcome obstacle, const Seating &seating);
    bool mayWake(const Group &group, const Seating &seating);

    const Cast *m_cast;
    std::vector<int> m_untried;
    std::vector<Group> m_groups;
    QHash<std::pair<QString, QList<qint64>>, int> m_groupsByKey;
    std::vector<int> m_groupOf; ///< Each contender's index in `m_groups`. Negative if it is in no group.
    std::vector<qsizetype> m_freedNodes;
    bool m_hasMoreQuota = false;
    qint64 m_effort = 0;
};

} // namespace batchscope
