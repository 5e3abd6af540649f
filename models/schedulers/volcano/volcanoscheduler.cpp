#include "models/schedulers/volcano/volcanoscheduler.h"

#include "models/schedulers/volcano/volcanoconfigpoller.h"
#include "models/schedulers/volcano/volcanodecoders.h"
#include "models/schedulers/volcano/volcanonames.h"

namespace batchscope::volcano {

namespace {

class VolcanoScheduler : public SchedulerPlugin
{
public:
    SchedulerInfo info() const override { return volcano::info; }
    QStringList apiGroups() const override { return {volcano::info.apiGroup}; }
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
        QObject::connect(&wiring.readers, &ReaderSet::discovered,
                         &wiring.readers.add<VolcanoConfigPoller>(wiring.state),
                         &VolcanoConfigPoller::locate);
    }

    QString queueOf(const QueueEntry &group, const QueueTree & /*tree*/) const override
    {
        return group.queueName;
    }

    ResourceList chargeOf(const QueueEntry &group, const QueueTree & /*tree*/) const override
    {
        return group.requests;
    }

    Waiting decide(const QueueEntry &group, const QueueTree &tree) const override
    {
        const QueueRecord *queue = tree.queue(group.queueName);
        if (!queue && tree.knowsAllQueues()) {
            return {.stage = Waiting::Stage::Configuration,
                    .reasons = {{.code = ReasonCode::NoSuchQueue, .subject = group.queueName}}};
        }
        if (queue && !queue->inactivity.isEmpty()) {
            return {
                .stage = Waiting::Stage::Configuration,
                .since = group.created,
                .reasons = {
                    {.code = ReasonCode::QueueClosed, .subject = queue->name, .detail = queue->inactivity}}};
        }
        if (const std::optional<Reason> excess = findExcess(tree, group.queueName, group.requests))
            return {.stage = Waiting::Stage::Configuration, .reasons = {*excess}};
        return {.stage = Waiting::Stage::Quota,
                .since = group.created,
                .reasons = {{.code = ReasonCode::NotEnqueued,
                             .subject = group.queueName,
                             .available = tree.ownFreeGpus(group.queueName)}},
                .quote = {.text = group.message}};
    }
};

} // namespace

const SchedulerPlugin &scheduler()
{
    static const VolcanoScheduler plugin;
    return plugin;
}

} // namespace batchscope::volcano
