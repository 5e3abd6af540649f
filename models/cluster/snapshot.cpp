#include "models/cluster/snapshot.h"

namespace batchscope {

void NodeIndex::count(const NodeRecord &node, int sign)
{
    for (auto key = node.labels.keyBegin(); key != node.labels.keyEnd(); ++key) {
        int &nodes = labelKeys[*key];
        nodes += sign;
        if (nodes == 0)
            labelKeys.remove(*key);
    }
    if (sign > 0)
        byName.insert(node.name, &node);
    else if (byName.value(node.name) == &node)
        byName.remove(node.name);
}

void StoreServices::count(const ServiceRecord &service, int sign)
{
    if (service.storeAddress.isEmpty())
        return;
    if (sign > 0)
        addresses.append(service.storeAddress);
    else
        addresses.removeOne(service.storeAddress);
}

void Snapshot::takeNodeSamples(const QHash<QString, NodeSample> &samples, const QString &from)
{
    // The two sources measure differently, so a mean never mixes them.
    if (!usageSource.isEmpty() && usageSource != from)
        trends.nodes.clear();
    usageSource = from;
    nodeSamples = samples;
    for (const auto &[node, sample] : samples.asKeyValueRange()) {
        if (sample.cpu && sample.memory)
            trends.nodes[node].addSample(sample.takenAt,
                                         {sample.cpu->approximately(), sample.memory->approximately()});
    }
    trends.nodes.removeIf([this](const auto &entry) {
        return !nodeSamples.contains(entry.key()) && !nodes.totals().byName.contains(entry.key());
    });
}

void Snapshot::dropNodeSamples(const QString &from)
{
    if (usageSource != from)
        return;
    usageSource.clear();
    nodeSamples.clear();
}

const SchedulerState &Snapshot::manager() const
{
    static const SchedulerState none;
    const auto found = std::ranges::find_if(
        schedulers, [](const SchedulerState &scheduler) { return scheduler.info.id.gate == Gate::Job; });
    return found == schedulers.end() ? none : *found;
}

bool Snapshot::hasGangQueuesForAnyKind() const
{
    return std::ranges::any_of(schedulers, [this](const SchedulerState &one) {
        return one.info.queuesAnyKind && one.info.id.gate == Gate::Pods &&
               source(one.info.entrySource).state != SourceState::Absent;
    });
}

std::optional<bool> Snapshot::isEnabled(const QString &integration) const
{
    const SchedulerState &scheduler = manager();
    if (scheduler.integrations)
        return scheduler.integrations->frameworks.contains(integration);
    if (source(scheduler.info.configurationSource).state == SourceState::Absent)
        return false;
    return std::nullopt;
}

std::optional<bool> Snapshot::selectsNamespace(const LabelSelector &selector, const QString &name) const
{
    if (selector.requirements.empty())
        return true;
    const NamespaceRecord *record = namespaces.totals().find(name);
    std::optional<bool> selects = true;
    for (const Placement::Requirement &requirement : selector.requirements) {
        // The API server gives every namespace this label, so its value is known without reading it.
        const bool isOnName = requirement.key == u"kubernetes.io/metadata.name";
        if (!isOnName && !record)
            selects.reset();
        else if (isOnName ? !requirement.holdsFor(name) : !requirement.holdsFor(record->labels))
            return false;
    }
    return selects;
}

std::optional<bool> Snapshot::managesNamespace(const QString &name) const
{
    const std::optional<QuotaRules> &rules = manager().quotaRules;
    return rules ? selectsNamespace(rules->managedNamespaces, name) : std::nullopt;
}

const SchedulerState &Snapshot::loadAwareScheduler() const
{
    static const SchedulerState none;
    const auto found = std::ranges::find_if(
        schedulers, [](const SchedulerState &scheduler) { return scheduler.loadPlugins.has_value(); });
    return found == schedulers.end() ? none : *found;
}

bool Snapshot::isLoadingDevices() const
{
    return std::ranges::any_of(sources, [](const Source &one) {
        return one.state == SourceState::Loading && one.name.endsWith(u".resource.k8s.io");
    });
}

NodeNames Snapshot::nodeNames() const
{
    NodeNames names{.isComplete = source(sources::nodes).coverage == Coverage::All};
    // Without NODE_NAME set, an exporter calls its host by its pod's name.
    for (const PodRecord *exporter : pods.totals().gpuExporters)
        names.byAlias.insert(exporter->name, exporter->node);
    for (const auto &node : nodes.records()) {
        for (const QString &address : node->addresses)
            names.byAlias.insert(address, node->name);
    }
    QStringList known = names.isComplete ? nodes.totals().byName.keys() : pods.totals().byNode.keys();
    known.removeAll(QString());
    for (const QString &name : std::as_const(known))
        names.byAlias.insert(name, name);
    names.byAlias.remove(QString());
    names.count = known.size();
    return names;
}

qsizetype Snapshot::objectCount() const
{
    qsizetype count = pods.records().size() + nodes.records().size() + services.records().size() +
                      dra.claims.records().size();
    for (const JobTable &table : jobs)
        count += table.records().size();
    for (const SchedulerState &scheduler : schedulers)
        count += scheduler.entries.records().size() + scheduler.gangs.records().size();
    return count;
}

} // namespace batchscope
