#include "models/schedulers/kueue/kueuescheduler.h"

#include "models/schedulers/kueue/kueueconfigpoller.h"
#include "models/schedulers/kueue/kueuedecoders.h"
#include "models/schedulers/kueue/kueuenames.h"

namespace batchscope::kueue {

namespace {

constexpr auto autoscalingGroup = "autoscaling.x-k8s.io"_L1;

/// What is wrong with the queues that a Workload names, if anything.
std::optional<Waiting> findQueueFault(const QueueEntry &workload, const QueueRecord *queue,
                                      const QueueTree &tree)
{
    Waiting fault{.stage = Waiting::Stage::Configuration};
    const QueueRecord *local = tree.localQueue(workload.namespaceName, workload.queueName);
    if (!local && tree.knowsLocalQueuesIn(workload.namespaceName)) {
        fault.reasons = {{.code = ReasonCode::NoSuchLocalQueue,
                          .subject = workload.queueName,
                          .place = workload.namespaceName}};
        return fault;
    }
    if (local && !queue && tree.knowsAllQueues()) {
        fault.reasons = {
            {.code = ReasonCode::LocalQueueLeadsNowhere, .subject = local->name, .detail = local->parent}};
        return fault;
    }

    fault.since = workload.queuedAt;
    for (const QueueRecord *one : {queue, local}) {
        if (one && !one->inactivity.isEmpty()) {
            fault.reasons = {{.code = ReasonCode::QueueInactive, .subject = one->name}};
            fault.quote.text = one->inactivity;
            return fault;
        }
    }
    if (queue || !workload.isInadmissible)
        return std::nullopt;
    fault.reasons = {{.code = ReasonCode::QueueInactive, .subject = workload.queueName}};
    fault.quote.text = workload.message;
    return fault;
}

class KueueScheduler : public SchedulerPlugin
{
public:
    SchedulerInfo info() const override { return kueue::info; }
    QStringList apiGroups() const override { return {kueue::info.apiGroup, autoscalingGroup}; }
    QueueTree::Sharing sharing() const override { return QueueTree::Sharing::ThroughCohorts; }

    std::vector<TargetRule> targetRules() const override
    {
        return {stockRule(
            u"app.kubernetes.io/name=kueue,control-plane=controller-manager"_s,
            {.component = u"kueue"_s, .route = ScrapeTarget::Route::Tunnel, .port = 8443, .https = true},
            u"metrics-bind-address"_s)};
    }

    void addQueueReaders(const Wiring &wiring) const override
    {
        const auto add = [&](const QString &plural, const QString &purpose, auto &table, auto decode) {
            wiring.readers.addFeed({{kueue::info.apiGroup, plural}, {u"v1beta2"_s, u"v1beta1"_s}, purpose},
                                   table, std::bind_front(decode, std::ref(wiring.decoder)));
        };
        SchedulerState &state = wiring.state;
        add(u"workloads"_s, tr("Which jobs Kueue queues"), state.entries, &decodeWorkload);
        add(u"localqueues"_s, tr("Where a job's queue leads"), state.localQueues, &decodeQueue);
        add(u"clusterqueues"_s, tr("Kueue's quota and its use"), state.queues, &decodeQueue);
        add(u"cohorts"_s, tr("What queues may borrow"), state.cohorts, &decodeQueue);
        add(u"resourceflavors"_s, tr("The nodes behind each quota"), state.flavors, &decodeFlavor);
        wiring.readers.addFeed(
            {{autoscalingGroup, u"provisioningrequests"_s}, {}, tr("Whether a node may be coming")},
            wiring.snapshot.provisioningRequests, std::bind_front(&Decoder::owned, &wiring.decoder));
    }

    void addConfigurationReader(const Wiring &wiring) const override
    {
        QObject::connect(&wiring.readers, &ReaderSet::discovered,
                         &wiring.readers.add<KueueConfigPoller>(wiring.state), &KueueConfigPoller::locate);
    }

    std::vector<std::string_view> annotationPrefixes() const override { return {"kueue.x-k8s.io/"}; }

    void readMarks(const JsonValue &object, JobRecord &job) const override
    {
        job.queueLabel = queueLabelOf(object);
        job.role = roleOf(object.reportingTo(nullptr));
    }

    void readMarks(const JsonValue &object, PodRecord &pod) const override
    {
        pod.queueing = queueingOf(object);
    }

    QString queueOf(const QueueEntry &workload, const QueueTree &tree) const override
    {
        if (!workload.admittingQueue.isEmpty())
            return workload.admittingQueue;
        const QueueRecord *local = tree.localQueue(workload.namespaceName, workload.queueName);
        return local ? local->parent : QString();
    }

    /// Kueue's own totals leave out the resources that it is told to ignore. Without them, only the GPUs
    /// that the queue covers are sure.
    ResourceList chargeOf(const QueueEntry &workload, const QueueTree &tree) const override
    {
        const QueueRecord *queue = tree.queue(queueOf(workload, tree));
        if (!workload.requests.isEmpty() || !workload.gpus || !queue)
            return workload.requests;
        ResourceList gpus;
        for (const PodSet &set : workload.demand) {
            for (const auto &[name, amount] : set.requests) {
                if (name.isWholeGpu() && std::ranges::count(queue->quotas, name.text(), &Quota::resource) > 0)
                    gpus.add(name, Quantity::fromUnits(set.count * amount.units()));
            }
        }
        return gpus;
    }

    Waiting decide(const QueueEntry &workload, const QueueTree &tree) const override
    {
        if (workload.holdsQuota) {
            return {.stage = Waiting::Stage::AdmissionCheck,
                    .since = workload.reservedAt,
                    .reasons = {{ReasonCode::AdmissionCheck}},
                    .quote = {.text = workload.message}};
        }
        const QString queue = queueOf(workload, tree);
        if (std::optional<Waiting> fault = findQueueFault(workload, tree.queue(queue), tree))
            return *std::move(fault);
        if (const std::optional<Reason> excess = findExcess(tree, queue, chargeOf(workload, tree)))
            return {.stage = Waiting::Stage::Configuration, .reasons = {*excess}};
        return {.stage = Waiting::Stage::Quota,
                .since = std::max(workload.queuedAt, workload.evictedAt),
                .reasons = {{.code = ReasonCode::WaitsForQuota,
                             .subject = queue.isEmpty() ? workload.queueName : queue,
                             .detail = workload.evictedAt ? workload.evictionReason : QString(),
                             .available = tree.ownFreeGpus(queue)}},
                .quote = {.text = workload.message}};
    }
};

} // namespace

const SchedulerPlugin &scheduler()
{
    static const KueueScheduler plugin;
    return plugin;
}

} // namespace batchscope::kueue
