#include "models/analysis/queuemembers.h"

namespace batchscope {

namespace {

QueueMember memberOf(const JobRow &job, const QueuePlace &place, const Forecasts *forecasts)
{
    const JobRecord &record = *job.record;
    QueueMember member{place,         record.uid,  record.framework, record.qualifiedName(),
                       job.gpusAsked, job.reason()};
    member.forecast = job.waiting ? job.waiting->forecast : nullptr;
    if (forecasts && forecasts->likelyEnds.contains(record.uid))
        member.likelyEnd = forecasts->likelyEnds.value(record.uid);
    member.owner = job.owner;
    member.team = job.team;
    return member;
}

} // namespace

std::vector<QueueMember> QueueMembers::list(const std::optional<QueueId> &queue) const
{
    using Placed = std::pair<const JobRow *, const QueuePlace *>;
    std::map<std::pair<QString, QLatin1StringView>, std::vector<Placed>> byQueue;
    size_t count = 0;
    for (const JobRow &job : jobs) {
        const std::optional<QueuePlace> &place = job.place;
        if (place && (!queue || (place->queue == queue->name && place->scheduler == queue->scheduler))) {
            byQueue[{place->queue, place->scheduler.name}].emplace_back(&job, &*place);
            ++count;
        }
    }
    std::vector<QueueMember> members;
    members.reserve(count);
    for (auto &[name, inQueue] : byQueue) {
        std::ranges::sort(inQueue, {}, [](const Placed &one) {
            const auto &[job, place] = one;
            return std::tuple_cat(std::tuple(place->role >= QueuePlace::Role::Waits, place->position,
                                             -double(place->priority), place->since),
                                  std::tie(job->record->namespaceName, job->record->name, job->record->uid));
        });
        for (const auto &[job, place] : inQueue)
            members.push_back(memberOf(*job, *place, forecasts.get()));
    }
    return members;
}

} // namespace batchscope
