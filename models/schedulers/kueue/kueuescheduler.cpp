#include "models/schedulers/kueue/kueuescheduler.h"

#include "models/schedulers/kueue/flavorchoice.h"
#include "models/schedulers/kueue/kueueadmission.h"
#include "models/schedulers/kueue/kueuechanges.h"
#include "models/schedulers/kueue/kueueconfigpoller.h"
#include "models/schedulers/kueue/kueuedecoders.h"
#include "models/schedulers/kueue/kueuegate.h"
#include "models/schedulers/kueue/kueuenames.h"
#include "models/schedulers/kueue/positionpoller.h"

namespace batchscope::kueue {

namespace {

class KueueScheduler : public SchedulerPlugin
{
public:
    SchedulerInfo info() const override { return kueue::info; }
    QStringList apiGroups() const override { return {kueue::info.apiGroup, visibilityGroup}; }
    QueueTree::Sharing sharing() const override { return QueueTree::Sharing::ThroughCohorts; }

    std::vector<TargetRule> targetRules() const override
    {
        return {stockRule(
            kueue::managerLabels,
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

        wiring.readers.addFeed({.resource = {kueue::info.apiGroup, u"admissionchecks"_s},
                                .preferredVersions = {u"v1beta2"_s, u"v1beta1"_s},
                                .purpose = tr("Which queues send jobs to other clusters"),
                                .optional = true},
                               state.admissionChecks,
                               std::bind_front(&decodeAdmissionCheck, std::ref(wiring.decoder)));
        wiring.readers.addFeed({.resource = {{}, u"namespaces"_s, u"v1"_s, false},
                                .purpose = tr("Which namespaces Kueue selects"),
                                .onlyWith = {kueue::info},
                                .optional = true,
                                .sourceName = sources::namespaceLabels},
                               wiring.snapshot.namespaces,
                               std::bind_front(&Decoder::namespaceLabels, &wiring.decoder));
        QObject::connect(&wiring.readers, &ReaderSet::discovered,
                         &wiring.readers.add<PositionPoller>(wiring.snapshot, state),
                         &PositionPoller::locate);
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
        if (const auto queueing = queueingOf(object))
            pod.rare.edit().queueing = queueing;
    }

    QString queueOf(const QueueEntry &workload, const QueueTree &tree) const override
    {
        return kueue::queueOf(workload, tree);
    }

    Decision decide(const Candidate &candidate, const Situation &situation) const override
    {
        return kueue::decide(candidate, situation);
    }

    std::optional<ResourceList> neededQuota(const QueueEntry &workload,
                                            const Situation &situation) const override
    {
        return kueue::neededQuota(workload, situation);
    }

    bool isTriedInTurn(const QueueEntry &workload, const Situation &situation) const override
    {
        return kueue::isTriedInTurn(workload, situation);
    }

    Result<std::vector<QueueEntry>> entriesFor(const Submission &submission,
                                               const Snapshot &snapshot) const override
    {
        return workloadsFor(submission, snapshot);
    }

    QStringList quotaPatch(const QueueRecord &queue, bool isCohort, const Quota &quota,
                           Quantity nominal) const override
    {
        return kueue::quotaPatch(queue, isCohort, quota, nominal);
    }

    std::unique_ptr<JobGate> openGate(const std::vector<Ticket> &tickets, const Situation &situation,
                                      QuotaLedger &ledger) const override
    {
        return kueue::openGate(tickets, situation, ledger);
    }
};

} // namespace

const SchedulerPlugin &scheduler()
{
    static const KueueScheduler plugin;
    return plugin;
}

} // namespace batchscope::kueue
