#include "models/simulation/changedcluster.h"

#include "models/simulation/submission.h"
#include "models/support/limits.h"

namespace batchscope {

namespace {

constexpr qsizetype mostNamed = 10;

QString suggest(QStringList names)
{
    names.sort();
    names.removeDuplicates();
    return names.isEmpty() ? QString() : tr(" Choose one of: %1.").arg(shortList(names, mostNamed));
}

Result<const NodeRecord *> findNode(const Snapshot &snapshot, const QString &name)
{
    const QHash<QString, const NodeRecord *> &nodes = snapshot.nodes.totals().byName;
    if (const NodeRecord *node = nodes.value(name))
        return node;
    if (snapshot.source(sources::nodes).coverage != Coverage::All)
        return fail(ErrorKind::NotFound,
                    tr("The node %1 was not found, since nodes cannot be read.").arg(name));
    const QStringList similar =
        QStringList(nodes.keys()).filter(name.left(name.size() - 1), Qt::CaseInsensitive);
    return fail(ErrorKind::NotFound,
                tr("There is no node %1.").arg(name) + suggest(similar.isEmpty() ? nodes.keys() : similar));
}

Result<QuotaChange> findQueue(const Snapshot &snapshot, const QString &text)
{
    const QString schedulerKey = text.contains(u'/') ? text.section(u'/', 0, 0).toLower() : QString();
    const QString name = text.section(u'/', -1);
    std::vector<QuotaChange> found;
    QStringList all;
    QStringList unread;
    for (const SchedulerState &scheduler : snapshot.schedulers) {
        if (!scheduler.info.id.hasQueues ||
            (!schedulerKey.isEmpty() && schedulerKey != scheduler.info.id.key()))
            continue;
        const QueueRecord *queue = scheduler.queues.totals().find(name);
        const auto cohort = std::ranges::find(scheduler.cohorts.records(), name, &QueueRecord::name);
        if (queue || cohort != scheduler.cohorts.records().end())
            found.push_back({{scheduler.info.id, name}, queue ? queue : cohort->get(), !queue});
        for (const auto &one : scheduler.queues.records())
            all.append(one->name);
        if (snapshot.source(scheduler.info.queueSource).coverageOf({}) != Coverage::All)
            unread.append(scheduler.info.queueSource);
    }
    if (found.size() == 1)
        return found.front();
    if (found.empty() && !unread.isEmpty())
        return fail(
            ErrorKind::NotFound,
            tr("The queue %1 was not found. These cannot be read: %2.").arg(text, unread.join(u", ")));
    if (found.empty())
        return fail(ErrorKind::NotFound, tr("There is no queue %1.").arg(text) + suggest(all));
    QStringList fullNames;
    for (const QuotaChange &one : found)
        fullNames.append(QString::fromUtf8(one.queue.key()));
    return fail(tr("Several schedulers have a queue named %1.").arg(name) + suggest(fullNames));
}

Result<QuotaChange> findQuotaOf(const Snapshot &snapshot, const SetQuota &change)
{
    return findQueue(snapshot, change.queue).and_then([&](QuotaChange found) -> Result<QuotaChange> {
        QStringList flavors;
        QStringList resources;
        for (const Quota &quota : found.record->quotas) {
            flavors.append(quota.flavor);
            if (quota.flavor == change.flavor)
                resources.append(quota.resource);
            if (quota.flavor == change.flavor && quota.resource == change.resource)
                found.quota = &quota;
        }
        found.nominal = change.nominal;
        if (found.quota)
            return found;
        const QString &name = found.queue.name;
        if (!resources.isEmpty() || flavors.isEmpty())
            return fail(ErrorKind::NotFound,
                        tr("%1 has no quota for %2.").arg(name, change.resource) + suggest(resources));
        if (flavors.contains(QString()))
            return fail(ErrorKind::NotFound,
                        tr("%1 has no flavor %2. Leave the flavor empty, since %3 has none.")
                            .arg(name, change.flavor, found.queue.scheduler.name));
        return fail(ErrorKind::NotFound,
                    (change.flavor.isEmpty() ? tr("Name a flavor of %1.").arg(name)
                                             : tr("%1 has no flavor %2.").arg(name, change.flavor)) +
                        suggest(flavors));
    });
}

/// A copy of `model` that is ready and healthy, whatever state `model` is in.
NodeRecord freshCopyOf(const NodeRecord &model, const QString &name)
{
    NodeRecord node = model;
    node.uid = name.toUtf8();
    node.name = name;
    node.ready = true;
    node.cordoned = false;
    node.conditions.clear();
    node.taints.removeIf([](const Taint &taint) { return !taint.isLasting(); });
    node.allocatable += std::exchange(node.unhealthy, {});
    node.labels.insert(u"kubernetes.io/hostname"_s, name);
    return node;
}

void copyDevices(Snapshot &snapshot, const QString &model, const QString &node)
{
    for (const DeviceSliceRecord *original : snapshot.dra.slices.totals().byNode.value(model)) {
        DeviceSliceRecord slice = *original;
        slice.uid += node.toUtf8();
        slice.pool += node;
        slice.node = node;
        std::erase_if(slice.devices, [&](const Device &device) { return device.node != model; });
        for (Device &device : slice.devices) {
            device.node = node;
            device.isTainted = false;
        }
        snapshot.dra.slices.put(std::make_shared<const DeviceSliceRecord>(std::move(slice)));
    }
}

/// A visitor that makes the part of each change that comes before the play.
struct Changer {
    ChangedCluster &cluster;
    const WhatIfInput &input;
    Timestamp now;
    qint64 addedNodes = 0;

    Result<void> operator()(const FinishJob & /*change*/) const { return {}; }
    Result<void> operator()(const SubmitJobs &change) const { return submit(cluster, change, input, now); }

    Result<void> operator()(const SetPriority &change) const
    {
        cluster.cast.priorities.insert(change.job.uid, change.priority);
        return {};
    }

    Result<void> operator()(const SetQuota &change) const
    {
        return findQuotaOf(input.snapshot, change).map([this](const QuotaChange &found) {
            cluster.quotas.push_back(found);
            if (!found.quota->nominalIsCeiling && found.quota->ceilingFollows(found.nominal))
                cluster.assumptions.append(plainLine(tr("The upper limit of %1 for %2 rises to the new quota "
                                                        "too, since the queue could not use that otherwise.")
                                                         .arg(found.queue.name, found.quota->resource)));
        });
    }

    Result<void> operator()(const DrainNode &change) const
    {
        return findNode(input.snapshot, change.node).map([this](const NodeRecord *found) {
            NodeRecord node = *found;
            node.cordoned = true;
            cluster.cast.drainedNodes.insert(node.name);
            cluster.snapshot.nodes.put(std::make_shared<const NodeRecord>(std::move(node)));
        });
    }

    Result<void> operator()(const AddNodes &change)
    {
        if (addedNodes + change.count > limits::addedNodes)
            return fail(tr("A what-if adds at most %1 nodes.").arg(limits::addedNodes));
        return findNode(input.snapshot, change.node).map([&](const NodeRecord *model) {
            for (qint64 copy = 0; copy < change.count; ++copy) {
                // No real node can have such a name.
                const QString name = tr("%1 (copy %2)").arg(model->name).arg(++addedNodes);
                cluster.snapshot.nodes.put(std::make_shared<const NodeRecord>(freshCopyOf(*model, name)));
                copyDevices(cluster.snapshot, model->name, name);
            }
        });
    }
};

} // namespace

Result<ChangedCluster> ChangedCluster::of(const WhatIfInput &input, const WhatIfChanges &changes,
                                          Timestamp now)
{
    ChangedCluster cluster{input.snapshot, input.rules};
    cluster.snapshot.forecasts.reset();
    // Drop the order that the scheduler reported, since it knows nothing of the new jobs and priorities.
    for (SchedulerState &scheduler : cluster.snapshot.schedulers)
        scheduler.reportedLines.clear();
    Changer changer{cluster, input, now};
    for (const WhatIfChange &change : changes) {
        if (const Result<void> made = std::visit(changer, change); !made)
            return fail(made.error());
    }
    return cluster;
}

} // namespace batchscope
