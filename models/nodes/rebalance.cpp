#include "models/nodes/rebalance.h"

#include "models/devices/holdings.h"
#include "models/jobs/jobindex.h"
#include "models/nodes/nodespace.h"
#include "models/support/format.h"
#include "models/support/limits.h"

#include <algorithm>

namespace batchscope {

namespace {

using Load = LoadWindow::Load;

/// A node's load, as the moves so far would leave it.
struct Host {
    const NodeRow *row;
    Load load;
    bool receives = false;

    explicit Host(const NodeRow &node)
        : row(&node), load{node.judgedCpu().value_or(0), node.judgedMemory().value_or(0)}
    {
    }

    CpuAndMemory percentWith(Load more = {}) const
    {
        return {row->cpu.percentOf(load.cores + more.cores).value_or(0),
                row->memory.percentOf(load.bytes + more.bytes).value_or(0)};
    }

    void receive(Load more)
    {
        receives = true;
        load = {load.cores + more.cores, load.bytes + more.bytes};
    }
};

bool isAbove(CpuAndMemory load, CpuAndMemory limit)
{
    return load.cpu > limit.cpu || load.memory > limit.memory;
}

/// A pod that could leave its node, with the load that it would take along.
struct Candidate {
    const PodRecord *pod;
    Load load;
    bool isMeasured;
};

/// Whether the pod's owner would carry on without it. A job of several pods ends or restarts as a whole when
/// it loses a pod, and a job without a retry left fails.
bool survivesLoss(const PodRecord &pod, const JobIndex &jobs)
{
    const Job *job = jobs.ownerOf(pod);
    const Framework *kind = pod.lineage->owner.framework;
    if (!job)
        return !kind || kind->onlyWhenManaged;
    return job->record->uid == pod.lineage->owner.uid && job->record->framework->builtIn &&
           job->activePods == 1 && job->record->mayRestart;
}

/// The movable pods of a node. The lowest priority comes first, as when schedulers evict, and then the pod
/// that relieves the node most.
std::vector<Candidate> candidatesOn(const Host &host, const Snapshot &snapshot, const JobIndex &jobs,
                                    const PodUsage &usage, bool byCpu)
{
    std::vector<Candidate> candidates;
    for (const PodRecord *pod : snapshot.pods.totals().on(host.row->name).residents) {
        const std::optional<Load> used = usage.of(*pod);
        const Load asked{pod->requests.cpu().approximately(), pod->requests.memory().approximately()};
        if (pod->rare->placement && survivesLoss(*pod, jobs))
            candidates.push_back({pod, used.value_or(asked), used.has_value()});
    }
    std::ranges::sort(candidates, {}, [byCpu](const Candidate &one) {
        return std::tuple(one.pod->priority, -(byCpu ? one.load.cores : one.load.bytes), one.pod->uid);
    });
    return candidates;
}

/// The values of each node label that the pod must avoid, because of the anti-affinity of pods that are
/// there.
QHash<QString, QSet<QString>> domainsClosedTo(const PodRecord &pod, const Snapshot &snapshot)
{
    QMap<QString, QString> labels;
    for (const QString &line : pod.rare->labels.split(u'\n', Qt::SkipEmptyParts))
        labels.insert(line.section(u'=', 0, 0), line.section(u'=', 1));
    QHash<QString, QSet<QString>> closed;
    for (const PodRecord *other : snapshot.pods.totals().repelling) {
        const NodeRecord *node = snapshot.nodes.totals().byName.value(other->node);
        for (const Repulsion &repulsion : *other->rare->repulsions) {
            // A namespace whose labels cannot be read may be selected.
            const bool applies =
                repulsion.namespaces.contains(pod.namespaceName) ||
                (repulsion.namespaceSelector &&
                 snapshot.selectsNamespace(*repulsion.namespaceSelector, pod.namespaceName) != false);
            if (applies && node && node->labels.contains(repulsion.topologyKey) && repulsion.matches(labels))
                closed[repulsion.topologyKey].insert(node->labels[repulsion.topologyKey]);
        }
    }
    return closed;
}

/// The host that would be coolest with the pod added. Null if none can take it. A pod without GPUs never goes
/// to a node with GPUs, since GPU jobs need that node's cores.
Host *bestHostFor(const Candidate &move, std::vector<Host> &hosts, CpuAndMemory limit, const NodeSpace &space,
                  const Snapshot &snapshot)
{
    const QHash<QString, QSet<QString>> closed = domainsClosedTo(*move.pod, snapshot);
    const auto isClosed = [&](const NodeRow &node) {
        return std::any_of(closed.keyBegin(), closed.keyEnd(), [&](const QString &label) {
            return node.labels.contains(label) && closed[label].contains(node.labels[label]);
        });
    };
    Host *best = nullptr;
    double bestRank = 0;
    for (Host &host : hosts) {
        const CpuAndMemory after = host.percentWith(move.load);
        const double rank = std::max(after.cpu, after.memory);
        if ((!best || rank < bestRank) && (move.pod->devices || !host.row->hasDevices()) &&
            !isAbove(after, limit) &&
            space.accepts(host.row->name, {1, move.pod->requests, move.pod->rare->placement}) &&
            !isClosed(*host.row)) {
            best = &host;
            bestRank = rank;
        }
    }
    return best;
}

Rebalance::Move moveOf(const Candidate &candidate, const Job *job, const Snapshot &snapshot, Timestamp now)
{
    const PodRecord &pod = *candidate.pod;
    Rebalance::Move move{.pod = pod.qualifiedName(),
                         .from = pod.node,
                         .load = candidate.load,
                         .isMeasured = candidate.isMeasured,
                         .gpus = cardsOf(pod, snapshot).value_or(0)};
    if (job) {
        move.jobUid = job->record->uid;
        move.job = job->record->qualifiedName();
        move.lostWork = pod.started ? std::optional(now - *pod.started) : std::nullopt;
    }
    return move;
}

} // namespace

QString Rebalance::Move::describeCost() const
{
    if (jobUid.isEmpty())
        return tr("It belongs to no job, so it only restarts.");
    if (!lostWork)
        return tr("Its job uses a retry, and loses all work since its last checkpoint.");
    const QString time = gpus > 0
                             ? tr("%1 (%2)").arg(formatAge(*lostWork),
                                                 formatGpuHours(gpus * toSeconds(*lostWork) / toSeconds(1h)))
                             : formatAge(*lostWork);
    return tr("Its job uses a retry, and loses up to %1 of work.").arg(time);
}

std::vector<const NodeRow *> nodesToRelieve(const Listing<NodeRow> &nodes)
{
    std::vector<const NodeRow *> hot;
    for (const NodeRow &node : nodes.rows) {
        if (node.load == NodeLoad::Hot)
            hot.push_back(&node);
    }
    std::ranges::stable_sort(hot, std::greater(), [](const NodeRow *node) {
        return std::max(node->cpu.percentOf(node->judgedCpu()), node->memory.percentOf(node->judgedMemory()));
    });
    hot.resize(std::min(hot.size(), size_t(limits::nodesRelieved)));
    return hot;
}

Rebalance previewRebalance(const Snapshot &snapshot, const JobIndex &jobs, const Listing<NodeRow> &nodes,
                           const LoadThresholds &thresholds, const PodUsage &usage, Timestamp at)
{
    Rebalance preview{.thresholds = thresholds};
    if (snapshot.source(sources::pods).coverageOf({}) != Coverage::All)
        preview.problem = tr("It needs every pod of the cluster, to know where there is room.");
    else if (std::ranges::none_of(nodes.rows, [](const NodeRow &node) { return node.load.has_value(); }))
        preview.problem = tr("No node's load is known.");
    if (!preview.problem.isEmpty())
        return preview;

    // A scheduler that moves pods moves them only towards the nodes that it calls low.
    const bool isMovedByScheduler = std::ranges::any_of(thresholds.plugins, [](const PluginVerdict &one) {
        return one.plugin.low && one.state != PluginVerdict::State::Inert;
    });
    const NodeLoad warmest = isMovedByScheduler ? NodeLoad::Cold : NodeLoad::Normal;
    const CpuAndMemory limit = thresholds.hotAbove;
    std::vector<Host> hosts;
    for (const NodeRow &node : nodes.rows) {
        if (node.load && node.load <= warmest && node.takesPods && !node.isClosed() && !node.isVirtual &&
            node.cpu.requested)
            hosts.emplace_back(node);
    }
    NodeSpace space(snapshot);

    for (const NodeRow *node : nodesToRelieve(nodes)) {
        Host hot(*node);
        const CpuAndMemory before = hot.percentWith();
        for (const Candidate &move : candidatesOn(hot, snapshot, jobs, usage, before.cpu > limit.cpu)) {
            const CpuAndMemory now = hot.percentWith();
            const CpuAndMemory without = hot.percentWith({-move.load.cores, -move.load.bytes});
            // A move is not worth a restart unless it lowers the load by at least one percentage point.
            const bool helps = (now.cpu > limit.cpu && now.cpu - without.cpu >= 1) ||
                               (now.memory > limit.memory && now.memory - without.memory >= 1);
            Host *host = helps ? bestHostFor(move, hosts, limit, space, snapshot) : nullptr;
            if (!host)
                continue;
            host->receive(move.load);
            space.take(host->row->name, move.pod->requests);
            hot.load = {std::max(hot.load.cores - move.load.cores, 0.0),
                        std::max(hot.load.bytes - move.load.bytes, 0.0)};
            preview.moves.emplace_back(moveOf(move, jobs.ownerOf(*move.pod), snapshot, at)).to =
                host->row->name;
        }
        preview.shifts.push_back(
            {node->name, before, hot.percentWith(), true, isAbove(hot.percentWith(), limit)});
    }
    for (const Host &host : hosts) {
        if (host.receives)
            preview.shifts.push_back({host.row->name, Host(*host.row).percentWith(), host.percentWith()});
    }
    return preview;
}

} // namespace batchscope
