#include "models/nodes/nodematcher.h"

namespace batchscope {

NodeMatcher::NodeMatcher(const QList<const NodeRecord *> &nodes) : m_nodes(nodes)
{
    QHash<QStringList, qsizetype> indexByTaint;
    for (qsizetype node = 0; node < nodes.size(); ++node) {
        for (const Taint &taint : nodes[node]->barriers()) {
            const qsizetype index =
                indexByTaint.value({taint.key, taint.value, taint.effect}, m_barriers.size());
            if (index == m_barriers.size()) {
                indexByTaint.insert({taint.key, taint.value, taint.effect}, index);
                const ResourceName resource(taint.key);
                const bool namesDevice = taint.effect == u"NoSchedule" &&
                                         (resource.isDevice() || nodes[node]->allocatable.lists(resource));
                m_barriers.append({taint, QBitArray(nodes.size()), namesDevice});
            }
            m_barriers[index].nodes.setBit(node);
        }
    }
}

bool NodeMatcher::Barrier::keepsOff(const Placement &placement, const Placement *added, Taints taints) const
{
    if (taints == Taints::Ignored || (taints == Taints::ExceptOfDevices && namesDevice))
        return false;
    return !placement.tolerates(taint) && !(added && added->tolerates(taint));
}

const NodeMatcher::NodesByValue &NodeMatcher::nodesByValueOf(const QString &label) const
{
    if (const auto known = m_labels.constFind(label); known != m_labels.cend())
        return *known;
    NodesByValue &byValue = m_labels[label];
    for (qsizetype node = 0; node < m_nodes.size(); ++node) {
        const QMap<QString, QString> &labels = m_nodes[node]->labels;
        if (const auto value = labels.constFind(label); value != labels.cend())
            byValue[*value].append(node);
    }
    return byValue;
}

QBitArray NodeMatcher::meetingLabel(const Placement::Requirement &requirement) const
{
    QBitArray meeting(m_nodes.size(), requirement.holdsFor(std::nullopt));
    const NodesByValue &byValue = nodesByValueOf(requirement.key);
    // For In and NotIn, every value that is not listed acts as a missing label does.
    const bool goesByList = requirement.operation == u"In" || requirement.operation == u"NotIn";
    for (const QString &value : goesByList ? requirement.values : byValue.keys()) {
        const bool holds = requirement.holdsFor(value);
        for (const qsizetype node : byValue.value(value))
            meeting.setBit(node, holds);
    }
    return meeting;
}

QBitArray NodeMatcher::meetingTerm(const Placement::Term &term) const
{
    QBitArray meeting(m_nodes.size(), !term.onLabels.empty() || !term.onName.empty());
    for (const Placement::Requirement &requirement : term.onLabels)
        meeting &= meetingLabel(requirement);
    for (const Placement::Requirement &requirement : term.onName) {
        for (qsizetype node = 0; node < m_nodes.size(); ++node) {
            if (!requirement.holdsFor(m_nodes[node]->name))
                meeting.clearBit(node);
        }
    }
    return meeting;
}

QBitArray NodeMatcher::selectedBy(const Placement &placement) const
{
    if (const auto known = m_selected.constFind(&placement); known != m_selected.cend())
        return *known;
    QBitArray selected(m_nodes.size(), placement.terms.empty());
    for (const Placement::Term &term : placement.terms)
        selected |= meetingTerm(term);
    for (const auto &[label, value] : placement.selector.asKeyValueRange())
        selected &= meetingLabel({label, u"In"_s, {value}});
    return *m_selected.insert(&placement, selected);
}

NodeMatcher::Match NodeMatcher::match(const std::shared_ptr<const Placement> &placement,
                                      const Placement *added, Taints taints) const
{
    const std::pair key(std::pair(placement.get(), added), int(taints));
    if (const auto known = m_matches.constFind(key); known != m_matches.cend())
        return known->match;

    const QBitArray selected = added ? selectedBy(*placement) & selectedBy(*added) : selectedBy(*placement);
    Match match{selected, selected, selected};
    for (const Barrier &barrier : m_barriers) {
        if (!barrier.keepsOff(*placement, added, taints))
            continue;
        const QBitArray others = ~barrier.nodes;
        match.now &= others;
        if (barrier.taint.isLasting())
            match.ever &= others;
    }
    m_matches.insert(key, {placement, match});
    return match;
}

std::optional<Taint> NodeMatcher::mainBarrier(const QBitArray &nodes, const Placement &placement,
                                              const Placement *added, Taints taints, Among among) const
{
    std::optional<Taint> main;
    qsizetype most = 0;
    for (const Barrier &barrier : m_barriers) {
        if (!barrier.keepsOff(placement, added, taints) ||
            (among == Among::Lasting && !barrier.taint.isLasting()))
            continue;
        if (const qsizetype count = (barrier.nodes & nodes).count(true); count > most) {
            most = count;
            main = barrier.taint;
        }
    }
    return main;
}

} // namespace batchscope
