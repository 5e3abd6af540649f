#include "models/simulation/podlines.h"

namespace batchscope {

void PodLines::add(int contender)
{
    remove(contender);
    m_untried.push_back(contender);
}

void PodLines::remove(int contender)
{
    if (const int group = std::exchange(m_groupOf[size_t(contender)], -1); group >= 0)
        m_groups[size_t(group)].waiting.erase({(*m_cast)[contender].rank, contender});
}

void PodLines::noteRoomOn(const std::vector<qsizetype> &nodes)
{
    m_freedNodes.insert(m_freedNodes.end(), nodes.begin(), nodes.end());
}

std::optional<Seating::Outcome> PodLines::obstacleOf(int contender) const
{
    const int group = m_groupOf[size_t(contender)];
    return group < 0 ? std::nullopt : std::optional(m_groups[size_t(group)].obstacle);
}

void PodLines::putToSleep(int contender, Seating::Outcome obstacle, const Seating &seating)
{
    const Contender &sleeper = (*m_cast)[contender];
    std::pair<QString, QList<qint64>> key;
    if (const QueueEntry *gang = sleeper.gang) {
        key = {gang->scheduler.name + gang->queueName,
               {seating.leastFor(contender), sleeper.podPriority,
                qint64(seating.gangOf(contender).holdsQuota), qint64(gang->verdict),
                qint64(gang->isPreemptible.value_or(true)), qint64(qHash(gang->gang.leastResources))}};
    }
    for (const Seating::Party &party : seating.partiesOf(contender)) {
        if (party.unplaced > 0)
            key.second << party.shape << (sleeper.gang ? party.unplaced : 0);
    }
    const int index = m_groupsByKey.value(key, int(m_groups.size()));
    if (index == std::ssize(m_groups)) {
        m_groupsByKey.insert(key, index);
        m_groups.emplace_back();
    }
    m_groups[size_t(index)].waiting.emplace(sleeper.rank, contender);
    m_groups[size_t(index)].obstacle = obstacle;
    m_groupOf[size_t(contender)] = index;
}

bool PodLines::mayWake(const Group &group, const Seating &seating)
{
    if (group.obstacle == Seating::Outcome::LacksQuota)
        return m_hasMoreQuota || !m_freedNodes.empty();
    m_effort += 1 + std::ssize(m_freedNodes) / 16;
    return std::ranges::any_of(
        seating.partiesOf(group.waiting.begin()->second), [&](const Seating::Party &party) {
            const auto hasRoom = [&](qsizetype node) {
                return seating.space().roomOn(node, seating.shapeOf(party).footprint) > 0;
            };
            return party.unplaced > 0 && std::ranges::any_of(m_freedNodes, hasRoom);
        });
}

std::vector<int> PodLines::settle(Seating &seating, Queues &queues)
{
    std::set<Place> due;
    for (const int contender : std::exchange(m_untried, {}))
        due.emplace((*m_cast)[contender].rank, contender);
    for (const Group &group : m_groups) {
        if (!group.waiting.empty() && mayWake(group, seating))
            due.insert(*group.waiting.begin());
    }
    m_freedNodes.clear();
    m_hasMoreQuota = false;

    // Placing a gang takes as long as many trials of quota.
    constexpr qint64 effortOfPods = 10;
    constexpr qint64 effortOfGang = 60;
    std::vector<int> seated;
    while (!due.empty()) {
        const int contender = due.extract(due.begin()).value().second;
        const int group = m_groupOf[size_t(contender)];
        remove(contender);
        bool hasMoved = false;
        while (seating.wantsNodes(contender)) {
            m_effort += (*m_cast)[contender].gang ? effortOfGang : effortOfPods;
            if (const Seating::Outcome outcome = seating.attempt(contender, queues);
                outcome != Seating::Outcome::Seated) {
                putToSleep(contender, outcome, seating);
                break;
            }
            hasMoved = true;
        }
        if (hasMoved)
            seated.push_back(contender);
        if (hasMoved && group >= 0 && !m_groups[size_t(group)].waiting.empty())
            due.insert(*m_groups[size_t(group)].waiting.begin());
    }
    return seated;
}

} // namespace batchscope
