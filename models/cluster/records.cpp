#include "models/cluster/records.h"

namespace batchscope {

QList<Taint> NodeRecord::barriers() const
{
    QList<Taint> all = taints;
    all.removeIf([](const Taint &taint) { return !taint.repels(); });
    const auto add = [&all](QLatin1StringView name) {
        const Taint taint{"node.kubernetes.io/"_L1 + name, {}, u"NoSchedule"_s};
        if (!all.contains(taint))
            all.append(taint);
    };
    if (cordoned)
        add("unschedulable"_L1);
    constexpr std::array pressures{std::pair("MemoryPressure"_L1, "memory-pressure"_L1),
                                   std::pair("DiskPressure"_L1, "disk-pressure"_L1),
                                   std::pair("PIDPressure"_L1, "pid-pressure"_L1),
                                   std::pair("NetworkUnavailable"_L1, "network-unavailable"_L1)};
    for (const NodeCondition &condition : conditions) {
        if (condition.type == u"Ready" && condition.status != u"True")
            add(condition.status == u"False" ? "not-ready"_L1 : "unreachable"_L1);
        for (const auto &[type, name] : pressures) {
            if (condition.status == u"True" && condition.type == type)
                add(name);
        }
    }
    return all;
}

bool NodeRecord::takesPods() const
{
    return std::ranges::all_of(barriers(), &Taint::isLasting);
}

std::optional<Timestamp> NodeRecord::readinessSince() const
{
    const auto found = std::ranges::find(conditions, u"Ready"_s, &NodeCondition::type);
    return found != conditions.end() && found->since ? found->since : created;
}

std::optional<Quantity> NodeRecord::offered(const ResourceName &name) const
{
    const bool isAnyGpu = name == ResourceName::anyGpu();
    const auto hidesAmount = [&](const ResourceName &one) {
        return isAnyGpu ? one.isWholeGpu() : one == name;
    };
    const bool everyNodeHasIt = !name.isDevice() && name.kind() != ResourceKind::Other;
    if (!hasAllocatable || std::ranges::any_of(unreadable, hidesAmount) ||
        (everyNodeHasIt && !allocatable.lists(name)))
        return std::nullopt;
    return allocatable[name];
}

QString labelIn(const QString &labels, QStringView key)
{
    for (const QStringView line : QStringView(labels).tokenize(u'\n')) {
        if (line.startsWith(key) && line.sliced(key.size()).startsWith(u'='))
            return line.sliced(key.size() + 1).toString();
    }
    return {};
}

} // namespace batchscope
