#include "models/schedulers/kai/kaidecoders.h"

#include "models/cluster/jobrules.h"
#include "models/cluster/requests.h"
#include "models/schedulers/kai/kaimeasures.h"
#include "models/schedulers/kai/kainames.h"

#include <QRegularExpression>

#include <algorithm>

namespace batchscope::kai {

namespace {

/// Reads a quota or a limit. Empty for -1, which means unlimited. A missing number counts as 0.
std::optional<Quantity> boundIn(const JsonValue &value, const Measure &measure)
{
    const Quantity bound = value.quantity().value_or(Quantity());
    return bound < Quantity()
               ? std::nullopt
               : std::optional(Quantity::fromDouble(bound.approximately() * measure.baseUnits));
}

EntryVerdict verdictOf(std::string_view reason)
{
    if (reason == "QueueDoesNotExist")
        return EntryVerdict::QueueUnusable;
    if (reason == "OverLimit")
        return EntryVerdict::OverLimit;
    if (reason == "NonPreemptibleOverQuota")
        return EntryVerdict::OverGuarantee;
    return reason.empty() || reason == "PodSchedulingErrors" ? EntryVerdict::None : EntryVerdict::Unexplained;
}

bool isOfQueue(EntryVerdict verdict)
{
    return verdict != EntryVerdict::None && verdict != EntryVerdict::Unexplained;
}

void readRefusal(Decoder &decoder, QueueEntry &group, const JsonValue &condition)
{
    const std::vector<JsonValue> reasons = condition["reasons"].items();
    // Prefer a refusal by a queue, since KAI checks queues before it tries any node.
    const auto telling = std::ranges::max_element(
        reasons, {}, [](const JsonValue &one) { return isOfQueue(verdictOf(one["reason"].text())); });
    const JsonValue reason = telling == reasons.end() ? JsonValue() : *telling;
    const JsonValue details = reason["details"]["queueDetails"];
    group.verdict = verdictOf(reason["reason"].text());
    group.message = decoder.shared((reason.exists() ? reason : condition)["message"]);
    group.rare.edit().blamedQueue = decoder.shared(details["name"]);
    const ResourceList asked = resourcesIn(details["podGroupRequestedResources"]);
    for (const Measure &measure : measures) {
        if (const Quantity amount = amountIn(asked, measure); amount > Quantity())
            group.gang.leastResources.set(ResourceName(measure.resource), amount);
    }
    // The details cut 2.5 GPUs down to 2, and only the message has the fraction.
    static const QRegularExpression gpus(uR"(requested (\d+\.\d+) GPUs)"_s);
    if (const QRegularExpressionMatch match = gpus.match(group.message); match.hasMatch())
        group.gang.leastResources.set(ResourceName::nvidiaGpu(),
                                      Quantity::fromDouble(match.captured(1).toDouble()));
}

} // namespace

QueueEntry decodePodGroup(Decoder &decoder, const JsonValue &object)
{
    QueueEntry group;
    group.scheduler = info.id;
    const JsonValue checked = decoder.identify(object, group);
    const JsonValue spec = checked["spec"];
    // KAI does not mark the owner as the controller.
    const std::vector<JsonValue> owners = checked["metadata"]["ownerReferences"].items();
    group.owners = {owners.empty() ? Uid() : owners.front()["uid"].string().toUtf8()};
    group.queueName = decoder.shared(spec["queue"]);
    group.queuedAt = group.orderedAt = group.created;
    group.priorityClass = decoder.shared(spec["priorityClassName"]);
    group.priority = priorityWithoutClass;
    if (const std::string_view word = spec["preemptibility"].text(); !word.empty())
        group.isPreemptible = word == "preemptible";
    group.gang.leastPods = smallCount(spec["minMember"]).value_or(1);
    if (const std::vector<JsonValue> conditions = checked["status"]["schedulingConditions"].items();
        !conditions.empty())
        readRefusal(decoder, group, conditions.back());
    group.state = isOfQueue(group.verdict) ? EntryState::Waiting : EntryState::Admitted;
    return group;
}

QueueRecord decodeQueue(Decoder &decoder, const JsonValue &object)
{
    QueueRecord queue;
    const JsonValue checked = decoder.identify(object, queue);
    queue.parent = checked["spec"]["parentQueue"].string();
    // A queue that holds nothing has no status at all.
    const ResourceList allocated = resourcesIn(checked["status"]["allocated"]);
    const ResourceList unpreemptible = resourcesIn(checked["status"]["allocatedNonPreemptible"]);
    for (const Measure &measure : measures) {
        const JsonValue bounds = checked["spec"]["resources"][measure.field];
        const Quantity used = amountIn(allocated, measure);
        const std::optional<Quantity> nominal = boundIn(bounds["quota"], measure);
        queue.quotas.push_back({.resource = measure.resource,
                                .nominal = nominal,
                                .used = used,
                                .borrowed = nominal ? std::max(used - *nominal, Quantity()) : Quantity(),
                                .ceiling = boundIn(bounds["limit"], measure),
                                .unpreemptible = amountIn(unpreemptible, measure),
                                .isUnlimited = !nominal});
    }
    if (!queue.problem.isEmpty()) {
        for (Quota &quota : queue.quotas)
            quota = {.resource = quota.resource};
    }
    return queue;
}

QString queueLabelOf(const JsonValue &object)
{
    return object["metadata"]["labels"]["kai.scheduler/queue"].string();
}

std::shared_ptr<const PodGang> gangOf(const JsonValue &pod)
{
    const std::string_view scheduler = pod["spec"]["schedulerName"].text();
    const JsonValue group = pod["metadata"]["annotations"]["pod-group-name"];
    // An installation may give the scheduler another name.
    if (scheduler != "kai-scheduler" &&
        (!group.exists() || scheduler.empty() || scheduler == "default-scheduler"))
        return nullptr;
    return std::make_shared<const PodGang>(PodGang{info.id, group.string(), queueLabelOf(pod)});
}

} // namespace batchscope::kai
