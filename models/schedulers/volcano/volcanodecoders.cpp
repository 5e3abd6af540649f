#include "models/schedulers/volcano/volcanodecoders.h"

#include "models/cluster/jobrules.h"
#include "models/cluster/requests.h"
#include "models/schedulers/volcano/volcanonames.h"

namespace batchscope::volcano {

QueueEntry decodePodGroup(Decoder &decoder, const JsonValue &object)
{
    QueueEntry group;
    group.scheduler = info.id;
    const JsonValue checked = decoder.identify(object, group);
    group.owners = {decoder.ownerOf(checked["metadata"]).uid};
    const std::string_view phase = checked["status"]["phase"].text();
    if (phase == "Completed")
        group.state = EntryState::Finished;
    else if (group.problem.isEmpty())
        group.state = phase.empty() || phase == "Pending" ? EntryState::Waiting : EntryState::Admitted;
    group.holdsQuota = group.state != EntryState::Finished && group.state != EntryState::Waiting;
    group.queueName =
        checked["spec"]["queue"].exists() ? decoder.shared(checked["spec"]["queue"]) : u"default"_s;
    group.queuedAt = group.created;
    if (phase != "Running")
        group.message = trueCondition(checked, "Unschedulable")["message"].string();
    group.requests = decoder.shared(resourcesIn(checked["spec"]["minResources"]));
    return group;
}

QueueRecord decodeQueue(Decoder &decoder, const JsonValue &object)
{
    QueueRecord queue;
    const JsonValue checked = decoder.identify(object, queue);
    const JsonValue spec = checked["spec"];
    const JsonValue allocated = checked["status"]["allocated"];
    queue.parent = spec["parent"].string();
    if (const QString state = checked["status"]["state"].string(); state.startsWith(u"Clos"))
        queue.inactivity = tr("it is %1").arg(state);

    for (const JsonValue &list : {spec["deserved"], spec["capability"], allocated}) {
        for (const JsonValue &amount : list.members()) {
            const std::string_view name = amount.key();
            if (std::ranges::count(queue.quotas, fromUtf8(name), &Quota::resource) > 0)
                continue;
            Quota quota{.resource = fromUtf8(name), .ceiling = spec["capability"][name].quantity()};
            quota.nominal =
                spec["deserved"][name].exists() ? spec["deserved"][name].quantity() : quota.ceiling;
            if (checked["status"].exists())
                quota.used = allocated[name].exists() ? allocated[name].quantity() : Quantity();
            if (quota.nominal && quota.used)
                quota.borrowed = std::max(*quota.used - *quota.nominal, Quantity());
            queue.quotas.push_back(quota);
        }
    }
    return queue;
}

} // namespace batchscope::volcano
