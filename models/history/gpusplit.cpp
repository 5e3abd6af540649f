#include "models/history/gpusplit.h"

#include "models/nodes/nodematcher.h"
#include "models/support/prefetch.h"

namespace batchscope {

namespace {

/// Whether more GPUs, with quota to match, could end the job's wait.
bool waitsForRoom(const JobRow &job)
{
    if (!job.waiting || job.role == MultiKueueRole::Original)
        return false;
    // A job that waits for quota may be too large for every node as well.
    for (const std::vector<Reason> *reasons : {&job.waiting->reasons, &job.waiting->later}) {
        if (std::ranges::any_of(*reasons, fitsNoNode, &Reason::cause))
            return false;
    }
    const Reason &reason = job.waiting->reasons.front();
    switch (reason.cause) {
    case Cause::QuotaShort:
    case Cause::GuaranteeShort:
    case Cause::ClusterShort:
    case Cause::Overcommitted:
    case Cause::NoRoom:
        // More GPUs are no help to a job that lacks only cores or memory.
        return std::ranges::any_of(job.waiting->reasons, [](const Reason &one) {
            return !one.resource || one.resource->isDevice();
        });
    case Cause::BehindHead:
    case Cause::Preempting:
    case Cause::Topology:
    case Cause::GangDoesNotFit:
    case Cause::UnallocatedClaim:
    case Cause::Nominated:
    case Cause::NodeMayBeComing:
        return true;
    default:
        return false;
    }
}

/// Finds the one GPU model that a job could run on.
class ModelFinder
{
public:
    ModelFinder(const Snapshot &snapshot, const Analysis &analysis)
        : m_snapshot(snapshot), m_analysis(analysis)
    {
        QList<const NodeRecord *> nodes;
        for (const NodeRow &node : analysis.nodes.rows) {
            const NodeRecord *record = snapshot.nodes.totals().byName.value(node.name);
            if (record && !node.isVirtual && node.cards.whole > 0) {
                QBitArray &ofModel = m_nodesByModel[node.gpuModel()];
                ofModel.resize(nodes.size() + 1);
                ofModel.setBit(nodes.size());
                nodes.append(record);
            }
        }
        m_matcher = NodeMatcher(nodes);
    }

    /// Returns `CapacitySpan::severalModels` unless the job could run on exactly one model.
    QString modelFor(const JobRow &job)
    {
        const Demand &demand = job.record->size->demand;
        const auto withGpus = std::ranges::find_if(
            demand, [](const PodSet &set) { return set.requests.devices() > Quantity() || set.wishes; });
        static const auto anywhere = std::make_shared<const Placement>();
        const std::shared_ptr<const Placement> &placement =
            withGpus == demand.end() ? anywhere : withGpus->placement;
        const QString queue = job.scheduler.gate == Gate::Job ? job.admittingQueue : QString();
        const auto [flavors, isNewQueue] = m_flavors.try_emplace(queue);
        if (isNewQueue)
            flavors->second = flavorsOf({job.scheduler, queue});
        const auto [model, isNew] = m_known.try_emplace({placement.get(), flavors->second});
        if (isNew)
            model->second = findModel(placement, flavors->second);
        return model->second;
    }

private:
    using Flavors = std::vector<const Placement *>;

    /// The placements of the flavors in which the queue has GPU quota. Empty if no queue limits the job to
    /// certain flavors.
    Flavors flavorsOf(const QueueId &id) const
    {
        Flavors placements;
        const auto queue = std::ranges::find(m_analysis.queues.rows, id, &QueueRow::id);
        if (queue == m_analysis.queues.rows.end())
            return placements;
        for (const auto &flavor : m_snapshot.manager().flavors.records()) {
            if (std::ranges::any_of(queue->quotas, [&](const QueueQuota &quota) {
                    return quota.countsGpus && quota.flavor == flavor->name;
                }))
                placements.push_back(&flavor->placement);
        }
        return placements;
    }

    QString findModel(const std::shared_ptr<const Placement> &placement, Flavors flavors) const
    {
        if (flavors.empty())
            flavors.push_back(nullptr);
        QSet<QString> models;
        for (const Placement *flavor : flavors) {
            const QBitArray nodes = m_matcher.match(placement, flavor, Taints::ExceptOfDevices).ever;
            for (const auto &[model, ofModel] : m_nodesByModel.asKeyValueRange()) {
                if ((nodes & ofModel).count(true) > 0)
                    models.insert(model);
            }
        }
        return models.size() == 1 ? *models.cbegin() : QString(CapacitySpan::severalModels);
    }

    const Snapshot &m_snapshot;
    const Analysis &m_analysis;
    /// A bit for each node, in the order of the nodes in `m_matcher`.
    QHash<QString, QBitArray> m_nodesByModel;
    NodeMatcher m_matcher{{}};
    std::map<QString, Flavors> m_flavors; ///< By queue.
    std::map<std::pair<const Placement *, Flavors>, QString> m_known;
};

} // namespace

std::optional<std::map<QString, GpuSplit>> splitGpus(const Snapshot &snapshot, const Analysis &analysis)
{
    if (analysis.nodes.coverage != Coverage::All || !analysis.source(sources::nodes).isCurrent() ||
        !analysis.source(sources::pods).isCurrent())
        return std::nullopt;

    // Always add this row, even in a cluster without GPUs. It shows that capacity was recorded at this time.
    std::map<QString, GpuSplit> splits{{CapacitySpan::severalModels, {}}};
    for (const NodeRow &node : analysis.nodes.rows) {
        const double whole = node.isVirtual ? 0 : node.cards.whole.value_or(0);
        if (whole <= 0)
            continue;
        if (!node.cards.taken)
            return std::nullopt;
        const double held = std::min(*node.cards.taken, whole);
        const double free = std::min(node.cards.free.value_or(0), whole - held);
        splits[node.gpuModel()] += {held, free, whole - held - free};
    }

    const auto lackOf = [](const JobRow &job) {
        return job.gpusAsked.value_or(0) - job.gpusHeld.value_or(0);
    };
    std::vector<const JobRow *> waiting;
    for (const JobRow &job : fetchingAhead(analysis.jobs.rows, &JobRow::waiting)) {
        if (job.waiting && lackOf(job) > 0 && waitsForRoom(job))
            waiting.push_back(&job);
    }
    if (waiting.empty())
        return splits;
    ModelFinder finder(snapshot, analysis);
    for (const JobRow *job : fetchingAhead(waiting, &JobRow::record))
        splits[finder.modelFor(*job)].waiting += double(lackOf(*job));
    return splits;
}

} // namespace batchscope
