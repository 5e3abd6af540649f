#include "models/schedulers/volcano/volcanoscheduler.h"

#include "models/schedulers/volcano/volcanoadmission.h"
#include "models/schedulers/volcano/volcanochanges.h"
#include "models/schedulers/volcano/volcanoconfigpoller.h"
#include "models/schedulers/volcano/volcanodecoders.h"
#include "models/schedulers/volcano/volcanonames.h"

namespace batchscope::volcano {

namespace {

class VolcanoScheduler : public SchedulerPlugin
{
public:
    SchedulerInfo info() const override { return volcano::info; }

    QueueTree::Sharing sharing() const override { return QueueTree::Sharing::UpToCeiling; }

    std::vector<TargetRule> targetRules() const override
    {
        const QString portFlag = u"listen-address"_s;
        return {stockRule(u"app=volcano-scheduler"_s, {.component = u"volcano-scheduler"_s, .port = 8080},
                          portFlag),
                stockRule(u"app=volcano-controller"_s, {.component = u"volcano-controllers"_s, .port = 8081},
                          portFlag)};
    }

    void addQueueReaders(const Wiring &wiring) const override
    {
        wiring.readers.addFeed(
            {{volcano::info.apiGroup, u"podgroups"_s}, {}, tr("Which jobs Volcano queues")},
            wiring.state.entries, std::bind_front(&decodePodGroup, std::ref(wiring.decoder)));
        wiring.readers.addFeed({{volcano::info.apiGroup, u"queues"_s}, {}, tr("Volcano's quota and its use")},
                               wiring.state.queues, std::bind_front(&decodeQueue, std::ref(wiring.decoder)));
    }

    void addConfigurationReader(const Wiring &wiring) const override
    {
        QObject::connect(
            &wiring.readers, &ReaderSet::discovered,
            &wiring.readers.add<VolcanoConfigPoller>(wiring.snapshot, wiring.state, wiring.prometheus),
            &VolcanoConfigPoller::locate);
    }

    QString queueOf(const QueueEntry &group, const QueueTree & /*tree*/) const override
    {
        return group.queueName;
    }

    Decision decide(const Candidate &candidate, const Situation &situation) const override
    {
        return volcano::decide(candidate, situation);
    }

    Result<std::vector<QueueEntry>> entriesFor(const Submission &submission,
                                               const Snapshot & /*snapshot*/) const override
    {
        return podGroupsFor(submission);
    }

    QStringList quotaPatch(const QueueRecord &queue, bool /*isCohort*/, const Quota &quota,
                           Quantity nominal) const override
    {
        return volcano::quotaPatch(queue, quota, nominal);
    }

    std::optional<QStringList> boundsOn(const Candidate &candidate, const Situation &situation) const override
    {
        return volcano::boundsOn(candidate, situation);
    }

    QuotaUse useOf(const PodSet &pods, const QueueEntry & /*gang*/, qint64 /*priority*/) const override
    {
        ResourceList amounts = pods.requests;
        amounts.set(ResourceName::podSlots(), Quantity::fromUnits(1));
        return {{QString(), amounts}};
    }

    QString unmodelledRules() const override
    {
        return tr("Volcano's jobs go by priority and age, within the capabilities of their queues. Its fair "
                  "shares, preemption and reclaiming are not modelled.");
    }
};

} // namespace

const SchedulerPlugin &scheduler()
{
    static const VolcanoScheduler plugin;
    return plugin;
}

} // namespace batchscope::volcano
