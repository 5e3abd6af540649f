#include "models/nodes/pluginverdict.h"

#include "models/cluster/snapshot.h"
#include "models/support/format.h"

namespace batchscope {

namespace {

using PluginState = PluginVerdict::State;

void judgeBySource(PluginVerdict &verdict, const LoadEvidence &evidence, const Snapshot &snapshot)
{
    const QString title = verdict.title();
    if (evidence.data == LoadEvidence::Data::Missing) {
        verdict.state = PluginState::Inert;
        verdict.message = tr("%1 has no load to go by: %2.").arg(title, evidence.reason);
        return;
    }
    const QHash<QString, const NodeRecord *> &nodes = snapshot.nodes.totals().byName;
    if (evidence.data == LoadEvidence::Data::Unknown || nodes.isEmpty()) {
        verdict.message = tr("It is not known whether %1 works: %2.")
                              .arg(title, evidence.data == LoadEvidence::Data::Unknown
                                              ? evidence.reason
                                              : tr("no node is known to compare its source with"));
        return;
    }
    const qint64 read =
        std::ranges::count_if(evidence.nodes, [&](const QString &name) { return nodes.contains(name); });
    if (read == 0) {
        verdict.state = PluginState::Inert;
        verdict.message = tr("%1 has no load to go by: it looks a node up by its name, and its source has "
                             "only other names, such as \"%2\".")
                              .arg(title, plainLine(*std::ranges::min_element(evidence.nodes), 80));
        return;
    }
    verdict.state = PluginState::Working;
    verdict.nodesRead = evidence.nodes;
    verdict.message = tr("%1 has data: its source has the load of %2 of %3.")
                          .arg(title, formatCount(read), countOf(nodes.size(), "node", "nodes"));
    if (read < nodes.size())
        verdict.message += tr(" It treats the other nodes as idle.");
}

} // namespace

QString keyOf(PluginVerdict::State state)
{
    return std::array{u"unknown"_s, u"inert"_s, u"working"_s}.at(size_t(state));
}

bool PluginVerdict::guards(const QString &node) const
{
    return plugin.refusesPods && state != State::Inert && (!nodesRead || nodesRead->contains(node));
}

QString PluginVerdict::title() const
{
    return tr("%1's %2 plugin").arg(scheduler.name, plugin.name);
}

QString PluginVerdict::describeThresholds() const
{
    const QString high = tr("above %1 CPU or %2 memory")
                             .arg(formatPercent(plugin.high.cpu), formatPercent(plugin.high.memory));
    if (plugin.low)
        return tr("It is set to move pods from nodes %1, to nodes below %2 CPU and %3 memory.")
            .arg(high, formatPercent(plugin.low->cpu), formatPercent(plugin.low->memory));
    return plugin.refusesPods ? tr("It is set to refuse new pods on nodes %1.").arg(high)
                              : tr("It is set to prefer idle nodes, and closes none.");
}

std::vector<PluginVerdict> judgeLoadPlugins(const Snapshot &snapshot)
{
    std::vector<PluginVerdict> verdicts;
    const SchedulerState &scheduler = snapshot.loadAwareScheduler();
    if (!scheduler.loadPlugins)
        return verdicts;
    const LoadPlugins &configured = *scheduler.loadPlugins;
    for (const LoadPlugin &plugin : configured.plugins) {
        PluginVerdict &verdict =
            verdicts.emplace_back(PluginVerdict{.scheduler = scheduler.info.id,
                                                .plugin = plugin,
                                                .metricsSource = configured.metricsSource,
                                                .origin = configured.origin});
        if (!plugin.flaws.isEmpty()) {
            verdict.state = PluginState::Inert;
            verdict.message = tr("%1 can never act: %2.").arg(verdict.title(), plugin.flaws.join(u"; "));
            continue;
        }
        judgeBySource(verdict, configured.evidence, snapshot);
        if (snapshot.source(sources::nodeMetrics).hasFailed())
            verdict.message +=
                tr(" metrics.k8s.io gives Batchscope nothing at present, but %1 does not read that API.")
                    .arg(scheduler.info.id.name);
    }
    return verdicts;
}

} // namespace batchscope
