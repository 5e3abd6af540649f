#include "models/schedulers/volcano/volcanodecoders.h"

#include "models/cluster/jobrules.h"
#include "models/cluster/requests.h"
#include "models/schedulers/volcano/volcanonames.h"

namespace batchscope::volcano {
namespace {

Gang gangOf(Decoder &decoder, const JsonValue &spec)
{
    const auto countIn = [](const JsonValue &value) { return smallCount(value).value_or(0); };
    Gang gang{.leastPods = countIn(spec["minMember"])};
    for (const JsonValue &task : spec["minTaskMember"].members())
        gang.leastByPodSet.insert(decoder.shared(fromUtf8(task.key())), countIn(task));
    // Skip the names that a ResourceQuota uses, since they repeat the same amounts.
    for (const auto &[resource, amount] : resourcesIn(spec["minResources"])) {
        const QString &name = resource.text();
        if (!name.startsWith(u"count/") && !name.startsWith(u"requests.") && !name.startsWith(u"limits."))
            gang.leastResources.set(resource, amount);
    }
    gang.leastResources = decoder.shared(gang.leastResources);
    return gang;
}

/// The queue's capability for the resource. Empty if there is no limit, which is also how Volcano reads 0 for
/// CPU or memory.
std::optional<Quantity> ceilingIn(const JsonValue &capability, std::string_view resource)
{
    const std::optional<Quantity> ceiling = capability[resource].quantity();
    return ceiling <= Quantity() && (resource == "cpu" || resource == "memory") ? std::nullopt : ceiling;
}

} // namespace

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
    group.queuedAt = group.orderedAt = group.created;
    group.priorityClass = decoder.shared(checked["spec"]["priorityClassName"]);
    if (phase != "Running")
        group.message = trueCondition(checked, "Unschedulable")["message"].string();
    group.gang = gangOf(decoder, checked["spec"]);
    group.gang.awaitsNodes = phase == "Inqueue";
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
    queue.isStopped = !queue.inactivity.isEmpty();

    const JsonValue guarantee = spec["guarantee"]["resource"];
    for (const JsonValue &list : {spec["deserved"], spec["capability"], allocated, guarantee}) {
        for (const JsonValue &amount : list.members()) {
            const std::string_view name = amount.key();
            if (std::ranges::count(queue.quotas, fromUtf8(name), &Quota::resource) > 0)
                continue;
            Quota quota{.resource = fromUtf8(name),
                        .ceiling = ceilingIn(spec["capability"], name),
                        .guaranteed = guarantee[name].quantity().value_or(Quantity())};
            quota.nominalIsCeiling = !spec["deserved"][name].exists();
            quota.nominal = quota.nominalIsCeiling ? quota.ceiling : spec["deserved"][name].quantity();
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
