#include "models/schedulers/coscheduling/coscheduler.h"

#include "models/cluster/jobrules.h"

namespace batchscope::coscheduling {

namespace {

class Coscheduler : public SchedulerPlugin, public GangRules
{
public:
    SchedulerInfo info() const override { return coscheduling::info; }
    QueueTree::Sharing sharing() const override { return QueueTree::Sharing::UpToCeiling; }
    const GangRules *gangRules() const override { return this; }

    void addQueueReaders(const Wiring &wiring) const override
    {
        wiring.readers.addFeed({.resource = {coscheduling::info.apiGroup, u"podgroups"_s},
                                .purpose = tr("Which pods are placed only together"),
                                .optional = true},
                               wiring.state.gangs,
                               std::bind_front(&decodePodGroup, std::ref(wiring.decoder)));
    }

    void readMarks(const JsonValue &object, PodRecord &pod) const override
    {
        if (const JsonValue group = object["metadata"]["labels"]["scheduling.x-k8s.io/pod-group"];
            !pod.rare->gang && !group.text().empty())
            pod.rare.edit().gang =
                std::make_shared<const PodGang>(PodGang{coscheduling::info.id, group.string()});
    }

    // A PodGroup's phase says only how many of its pods exist, so it is not read.
    void settle(QueueEntry &group, const SchedulerState & /*state*/, const Snapshot &snapshot) const override
    {
        group.state = group.gang.members->active > 0 ? EntryState::Admitted : EntryState::Finished;
        group.gang.isMissing =
            group.gang.isUnseen && snapshot.source(coscheduling::info.entrySource).knows(group.namespaceName);
    }

    QString queueOf(const QueueEntry & /*group*/, const QueueTree & /*tree*/) const override { return {}; }
    Decision decide(const Candidate & /*candidate*/, const Situation & /*situation*/) const override
    {
        return {};
    }
};

} // namespace

const SchedulerPlugin &scheduler()
{
    static const Coscheduler plugin;
    return plugin;
}

QueueEntry decodePodGroup(Decoder &decoder, const JsonValue &object)
{
    QueueEntry group;
    group.scheduler = info.id;
    group.gang.leastPods = smallCount(decoder.identify(object, group)["spec"]["minMember"]).value_or(1);
    return group;
}

} // namespace batchscope::coscheduling
