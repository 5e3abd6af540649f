#include "models/schedulers/kai/kaischeduler.h"

#include "models/schedulers/kai/kaiadmission.h"
#include "models/schedulers/kai/kaichanges.h"
#include "models/schedulers/kai/kaidecoders.h"
#include "models/schedulers/kai/kainames.h"

namespace batchscope::kai {

namespace {

class KaiScheduler : public SchedulerPlugin, public GangRules
{
public:
    SchedulerInfo info() const override { return kai::info; }
    QueueTree::Sharing sharing() const override { return QueueTree::Sharing::UpToCeiling; }
    const GangRules *gangRules() const override { return this; }

    void addQueueReaders(const Wiring &wiring) const override
    {
        wiring.readers.addFeed({.resource = {kai::info.apiGroup, u"podgroups"_s},
                                .preferredVersions = {u"v2alpha2"_s},
                                .purpose = tr("Which jobs KAI queues, and why"),
                                .optional = true},
                               wiring.state.gangs,
                               std::bind_front(&decodePodGroup, std::ref(wiring.decoder)));
        wiring.readers.addFeed({.resource = {kai::info.apiGroup, u"queues"_s},
                                .preferredVersions = {u"v2"_s},
                                .purpose = tr("KAI's quota and its use"),
                                .optional = true},
                               wiring.state.queues, std::bind_front(&decodeQueue, std::ref(wiring.decoder)));
    }

    std::vector<std::string_view> annotationPrefixes() const override { return {"pod-group-name"}; }

    void readMarks(const JsonValue &object, JobRecord &job) const override
    {
        if (const QString queue = queueLabelOf(object); !queue.isEmpty()) {
            job.ownQueue = queue;
            job.hasGangQueueLabel = true;
        }
    }

    void readMarks(const JsonValue &object, PodRecord &pod) const override
    {
        if (std::shared_ptr<const PodGang> gang = gangOf(object))
            pod.rare.edit().gang = std::move(gang);
    }

    void settle(QueueEntry &group, const SchedulerState &state, const Snapshot &snapshot) const override
    {
        kai::settle(group, state, snapshot);
    }
    QString queueOf(const QueueEntry &group, const QueueTree & /*tree*/) const override
    {
        return group.queueName;
    }
    Decision decide(const Candidate &candidate, const Situation &situation) const override
    {
        return kai::decide(candidate, situation);
    }

    Result<std::vector<QueueEntry>> entriesFor(const Submission &submission,
                                               const Snapshot & /*snapshot*/) const override
    {
        return podGroupsFor(submission);
    }

    QStringList quotaPatch(const QueueRecord &queue, bool /*isCohort*/, const Quota &quota,
                           Quantity nominal) const override
    {
        return kai::quotaPatch(queue, quota, nominal);
    }

    std::optional<QStringList> boundsOn(const Candidate &candidate, const Situation &situation) const override
    {
        return kai::boundsOn(candidate.entry, situation);
    }

    QuotaUse useOf(const PodSet &pods, const QueueEntry &gang, qint64 priority) const override
    {
        return kai::useOf(pods, gang, priority);
    }

    QString unmodelledRules() const override
    {
        return tr("KAI's jobs go by priority and age, within the quotas and limits of their queues. Its fair "
                  "shares, preemption and reclaiming are not modelled.");
    }
};

} // namespace

const SchedulerPlugin &scheduler()
{
    static const KaiScheduler plugin;
    return plugin;
}

} // namespace batchscope::kai
