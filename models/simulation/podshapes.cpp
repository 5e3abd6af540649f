#include "models/simulation/podshapes.h"

namespace batchscope {

namespace {

/// The pods' placement, with the labels and tolerations of their flavors. It also tolerates the taint that is
/// named after each device that the pods ask for, as many API servers arrange.
std::shared_ptr<const Placement> placementOnceMade(const PodSet &pods, const PodShapes::Flavors &flavors)
{
    Placement placement = *pods.placement;
    for (const FlavorRecord *flavor : flavors) {
        placement.selector.insert(flavor->placement.selector);
        std::ranges::copy(flavor->placement.tolerations, std::back_inserter(placement.tolerations));
    }
    for (const auto &[resource, amount] : pods.requests) {
        if (amount > Quantity() && resource.text().contains(u'/'))
            placement.tolerations.push_back({{resource.text(), {}, u"NoSchedule"_s}, true});
    }
    return std::make_shared<const Placement>(std::move(placement));
}

QString keyOfWishes(const DeviceWishes *wishes)
{
    if (!wishes)
        return {};
    QString key = QString::number(wishes->fraction.share.value_or(wishes->fraction.isAsked() ? -1 : 0));
    for (const DeviceAsk &ask : wishes->asks)
        key += ask.key() + QString::number(ask.count.value_or(0)) + (ask.isShared ? u'+' : u' ');
    return key;
}

} // namespace

int PodShapes::indexOf(const PodSet &pods, const Flavors *flavors, const QString &namespaceName,
                       const NodeSpace &space)
{
    PodSet pod = space.claims().withClaims(pods, namespaceName);
    const Key key{pod.requests, pod.placement.get(), flavors ? std::optional(*flavors) : std::nullopt,
                  keyOfWishes(pod.wishes.get())};
    if (const auto known = m_known.constFind(key); known != m_known.cend())
        return *known;
    m_keyPlacements.push_back(pod.placement);
    pod.count = 1;
    if (flavors)
        pod.placement = placementOnceMade(pod, *flavors);
    m_shapes.push_back({pod, space.footprintOf(pod, Taints::Respected), space.countsAllOf(pod)});
    return *m_known.insert(key, int(m_shapes.size()) - 1);
}

} // namespace batchscope
