#include "models/admission/queuerows.h"

#include "models/support/sums.h"

#include <limits>
#include <map>

namespace batchscope {

std::optional<double> QueueQuota::usedPercent() const
{
    if (!used || !nominal)
        return std::nullopt;
    if (*nominal > Quantity())
        return 100 * used->approximately() / nominal->approximately();
    return *used > Quantity() ? std::optional(std::numeric_limits<double>::infinity()) : std::nullopt;
}

std::optional<QueueQuota> scarcestOf(const std::vector<QueueQuota> &quotas, const Shortages &shortages)
{
    const auto scarcest = std::ranges::max_element(quotas, {}, [&](const QueueQuota &one) {
        return std::tuple(shortages.value({one.flavor, one.resource}), one.usedPercent(),
                          one.used > Quantity(), one.countsGpus);
    });
    return scarcest == quotas.end() ? std::nullopt : std::optional(*scarcest);
}

QString QueueRow::label() const
{
    return plainLine(isNameShared ? u"%1 (%2)"_s.arg(id.name, id.scheduler.name) : id.name);
}

std::optional<double> QueueRow::gpus(std::optional<Quantity> Quota::*amount) const
{
    std::optional<double> sum = 0;
    bool listsGpus = false;
    for (const QueueQuota &quota : quotas) {
        if (!quota.countsGpus)
            continue;
        listsGpus = true;
        addKnown(sum, quota.*amount ? std::optional((quota.*amount)->roundedToMillis()) : std::nullopt);
    }
    // A gang scheduler sets no limit on a resource that the queue does not list.
    return listsGpus || id.scheduler.gate == Gate::Job || amount != &Quota::nominal ? sum : std::nullopt;
}

QString CohortRow::path() const
{
    return QStringList(QStringList(sum.above.rbegin(), sum.above.rend()) << sum.id.name).join(u" › "_s);
}

std::vector<QueueRow> mostStarvedFirst(std::vector<QueueRow> queues)
{
    std::ranges::stable_sort(queues, {}, [](const QueueRow &queue) {
        return std::tuple(queue.waitingSince.value_or(Timestamp::max()), -queue.pending.value_or(0),
                          -(queue.scarcest ? queue.scarcest->usedPercent().value_or(0) : 0));
    });
    return queues;
}

QStringList cohortsOf(const QueueRow &queue)
{
    const QStringList above = queue.isBelowRoot ? queue.above.first(queue.above.size() - 1) : queue.above;
    return above.isEmpty() ? QStringList{QString()} : above;
}

} // namespace batchscope
