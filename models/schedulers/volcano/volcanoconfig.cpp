#include "models/schedulers/volcano/volcanoconfig.h"

#include "models/support/yaml.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>

namespace batchscope {

namespace {

constexpr double never = 100;

/// Reads a number as Volcano does: a value that is not a whole number counts as `otherwise`.
double wholeNumber(const YamlValue &value, double whenAbsent, double otherwise)
{
    const QJsonValue json = value.toJson();
    if (json.isNull())
        return whenAbsent;
    return json.isDouble() && json.toDouble() == std::trunc(json.toDouble()) ? json.toDouble() : otherwise;
}

/// Why the `metrics` block cannot give the plugins any load. Empty if it can.
QString metricsFlaw(const QString &type, const YamlValue &metrics)
{
    if (type.isEmpty())
        return tr("metrics.type is not set, and Volcano never reads metrics.k8s.io");
    if (type == u"prometheus_adaptor")
        return {};
    if (type != u"prometheus" && type != u"elasticsearch")
        return tr("metrics.type is \"%1\", not prometheus, prometheus_adaptor or elasticsearch")
            .arg(plainLine(type, 40));
    return metrics[u"address"].string().isEmpty() ? tr("metrics.address is not set") : QString();
}

/// Up to Volcano 1.8.1 the keys name their period, as in CPUUsageAvg.5m.
YamlValue olderThreshold(const YamlValue &thresholds, QStringView prefix, QStringView currentKey)
{
    for (const YamlValue &entry : thresholds.members()) {
        if (entry.key().startsWith(prefix))
            return entry;
    }
    return thresholds[currentKey];
}

LoadPlugin readRescheduling(const YamlValue &arguments, const QString &actions, bool isOlder)
{
    const std::vector<YamlValue> strategies = arguments[u"strategies"].items();
    const auto strategy = std::ranges::find(strategies, u"lowNodeUtilization"_s,
                                            [](const YamlValue &one) { return one[u"name"].string(); });
    const auto pair = [&](QStringView key) {
        if (strategy == strategies.end())
            return CpuAndMemory{never, never};
        const YamlValue values = (*strategy)[u"params"][key];
        return CpuAndMemory{wholeNumber(values[u"cpu"], never, never),
                            wholeNumber(values[u"memory"], never, never)};
    };
    const CpuAndMemory low = pair(u"thresholds");
    const CpuAndMemory high = pair(u"targetThresholds");

    QStringList flaws;
    if (!actions.split(QRegularExpression(uR"([,\s]+)"_s)).contains(u"shuffle"))
        flaws.append(tr("actions lacks shuffle"));
    if (!isOlder && arguments[u"metricsPeriod"].toJson() != u"10m"_s)
        flaws.append(tr("metricsPeriod is not 10m, the only period that Volcano stores"));
    if (strategy == strategies.end())
        flaws.append(strategies.empty()
                         ? tr("its thresholds are left at 100")
                         : tr("it has no lowNodeUtilization strategy, the only one that exists"));
    else if (std::min(high.cpu, high.memory) >= never)
        flaws.append(tr("its targetThresholds are 100, so no node is ever high"));
    else if (std::min(low.cpu, low.memory) >= never)
        flaws.append(tr("its thresholds are 100, so every node counts as low"));
    else if (std::min(low.cpu, low.memory) <= 0)
        flaws.append(tr("one of its thresholds is 0, so no node is ever low"));
    return {.name = u"rescheduling"_s, .high = high, .low = low, .flaws = flaws};
}

void readLoadPlugins(const YamlValue &root, VolcanoConfig &config)
{
    std::map<QString, YamlValue> byName;
    for (const YamlValue &tier : root[u"tiers"].items()) {
        for (const YamlValue &plugin : tier[u"plugins"].items())
            byName.emplace(plugin[u"name"].string(), plugin);
    }
    std::vector<LoadPlugin> &plugins = config.loadPlugins.plugins;
    if (const auto usage = byName.find(u"usage"_s); usage != byName.end()) {
        constexpr double usual = 80;
        const YamlValue thresholds = usage->second[u"arguments"][u"thresholds"];
        const YamlValue cpu = olderThreshold(thresholds, u"CPUUsageAvg.", u"cpu");
        const YamlValue memory = olderThreshold(thresholds, u"MEMUsageAvg.", u"mem");
        config.isOlder = cpu.key() != u"cpu" || memory.key() != u"mem";
        plugins.push_back({.name = usage->first,
                           .high = {wholeNumber(cpu, usual, 0), wholeNumber(memory, usual, 0)},
                           .refusesPods = usage->second[u"enablePredicate"].toJson() != false});
    }
    if (const auto moving = byName.find(u"rescheduling"_s); moving != byName.end())
        plugins.push_back(
            readRescheduling(moving->second[u"arguments"], root[u"actions"].string(), config.isOlder));
    if (plugins.empty())
        return;

    const YamlValue metrics = root[u"metrics"];
    const QString type =
        metrics[u"type"].string().isEmpty() && config.isOlder ? u"prometheus"_s : metrics[u"type"].string();
    config.loadPlugins.metricsSource = plainLine(type, 40);
    config.metricsAddress = QUrl(metrics[u"address"].string())
                                .adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
    if (const QString flaw = metricsFlaw(type, metrics); !flaw.isEmpty()) {
        for (LoadPlugin &plugin : plugins)
            plugin.flaws.prepend(flaw);
    }
}

/// The overcommit factor, in percent. Volcano uses its stock factor unless the value is a number of at least
/// 1.
qint64 overcommitPercentIn(const YamlValue &plugin)
{
    constexpr double largest = 1e6;
    const double factor = plugin[u"arguments"][u"overcommit-factor"].toJson().toDouble();
    return factor >= 1 ? std::llround(std::min(factor, largest) * 100) : stockOvercommitPercent;
}

QuotaRules quotaRulesIn(const YamlValue &root)
{
    // With no tiers, Volcano runs its stock plugins.
    if (root[u"tiers"].items().empty())
        return {.overcommitPercent = stockOvercommitPercent};
    QuotaRules rules{.enforcesCeilings = false};
    for (const YamlValue &tier : root[u"tiers"].items()) {
        for (const YamlValue &plugin : tier[u"plugins"].items()) {
            const QString name = plugin[u"name"].string();
            rules.enforcesCeilings |= name == u"proportion" || name == u"capacity";
            rules.ceilingsAreInherited |= name == u"capacity" && plugin[u"enableHierarchy"].boolean();
            if (name == u"overcommit" && plugin[u"enableJobEnqueued"].toJson() != false)
                rules.overcommitPercent = overcommitPercentIn(plugin);
        }
    }
    return rules;
}

} // namespace

Result<VolcanoConfig> parseVolcanoConfig(const QByteArray &yaml)
{
    return parseYaml(yaml).and_then([](const YamlNode::Pointer &document) -> Result<VolcanoConfig> {
        std::optional<Error> problem;
        const YamlValue root(document, &problem);
        VolcanoConfig config{.quotaRules = quotaRulesIn(root)};
        readLoadPlugins(root, config);
        if (problem)
            return fail(*problem);
        return config;
    });
}

} // namespace batchscope
