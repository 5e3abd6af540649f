#include "models/fleet/oddclusters.h"

#include <QVersionNumber>

#include <ranges>

namespace batchscope {

namespace {

/// Gives a property by which clusters are compared: a version, or "0" or "1" for no or yes. The result is
/// empty if the property is unknown, or does not apply to the cluster.
using Trait = std::function<QString(const ClusterAdoption &)>;

QStringList groupsOf(const ClusterAdoption &cluster)
{
    return cluster.context.groups.isEmpty() ? QStringList{QString()} : cluster.context.groups;
}

bool isBehind(const QString &one, const QString &other)
{
    const auto orderOf = [](const QString &text) {
        return std::pair(QVersionNumber::fromString(text.sliced(text.startsWith(u'v') ? 1 : 0)), text);
    };
    return orderOf(one) < orderOf(other);
}

/// Returns the value of the trait that the rest of one of the cluster's groups has instead. Empty if the
/// cluster does not differ.
QString usualInstead(const ClusterAdoption &cluster, const std::vector<ClusterAdoption> &all,
                     const Trait &trait)
{
    const QString own = trait(cluster);
    if (own.isEmpty())
        return {};
    for (const QString &group : groupsOf(cluster)) {
        std::map<QString, int> counts;
        int others = 0;
        for (const ClusterAdoption &other : all) {
            if (const QString theirs = trait(other);
                &other != &cluster && !theirs.isEmpty() && groupsOf(other).contains(group)) {
                ++counts[theirs];
                ++others;
            }
        }
        for (const auto &[value, count] : counts) {
            if (value != own && 3 * count >= 2 * others && (others > 1 || isBehind(own, value)))
                return value;
        }
    }
    return {};
}

QString traitOf(std::optional<bool> isOn)
{
    return !isOn ? QString() : QString::number(int(*isOn));
}

void compareKueue(ClusterAdoption &cluster, const std::vector<ClusterAdoption> &all)
{
    const QString usualVersion = usualInstead(cluster, all, [](const ClusterAdoption &one) {
        return one.hasKueue == true ? one.kueueVersion : QString();
    });
    if (!usualInstead(cluster, all, [](const ClusterAdoption &one) {
             return traitOf(one.hasKueue);
         }).isEmpty())
        cluster.differences.append(cluster.hasKueue == true ? tr("has Kueue") : tr("has no Kueue"));
    else if (!usualVersion.isEmpty())
        cluster.differences.append(
            tr("runs Kueue %1 rather than %2")
                .arg(plainLine(cluster.kueueVersion, 40), plainLine(usualVersion, 40)));
    cluster.kueueDiffers = !cluster.differences.isEmpty();
}

} // namespace

void markOddClusters(std::vector<ClusterAdoption> &clusters, const QStringList &names)
{
    for (ClusterAdoption &cluster : clusters) {
        compareKueue(cluster, clusters);
        std::map<bool, QStringList> labelsByState;
        for (const QString &name : names) {
            const Trait isEnabled = [&name](const ClusterAdoption &one) {
                const auto use = one.uses.constFind(name);
                return one.hasKueue == true ? traitOf((use == one.uses.cend() ? one.otherwise : *use).enabled)
                                            : QString();
            };
            if (usualInstead(cluster, clusters, isEnabled).isEmpty())
                continue;
            labelsByState[cluster.use(name).enabled == true].append(labelOfIntegration(name));
            cluster.uses.insert(name, cluster.use(name))->differs = true;
        }
        // The verb comes first, so that a line that is cut short keeps its meaning.
        for (const auto &[isOn, labels] : labelsByState)
            cluster.differences.append(
                (isOn ? tr("enables %1") : tr("does not enable %1")).arg(shortList(labels, 5)));
    }
}

} // namespace batchscope
