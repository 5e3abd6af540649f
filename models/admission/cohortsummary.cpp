#include "models/admission/cohortsummary.h"

#include "models/admission/gpuquotas.h"
#include "models/support/sums.h"

#include <ranges>

namespace batchscope {

namespace {

void addQuota(std::vector<QueueQuota> &sums, const QueueQuota &quota)
{
    QueueQuota *same = findQuota(sums, quota.flavor, quota.resource);
    if (!same) {
        sums.push_back({{.flavor = quota.flavor,
                         .resource = quota.resource,
                         .nominal = quota.nominal,
                         .used = quota.used,
                         .isUnlimited = quota.isUnlimited},
                        nullptr,
                        quota.countsGpus});
        return;
    }
    same->isUnlimited |= quota.isUnlimited;
    for (const auto amount : {&Quota::nominal, &Quota::used})
        *same.*amount = *same.*amount && quota.*amount ? std::optional(*(*same.*amount) + *(quota.*amount))
                                                       : std::nullopt;
}

void addQueue(CohortRow &cohort, const QueueRow &queue)
{
    ++cohort.queues;
    addKnown(cohort.sum.pending, queue.pending);
    addKnown(cohort.sum.admitted, queue.admitted);
    if (queue.waitingSince)
        cohort.sum.waitingSince =
            std::min(cohort.sum.waitingSince.value_or(*queue.waitingSince), *queue.waitingSince);
    for (const QueueQuota &quota : queue.quotas)
        addQuota(cohort.sum.quotas, quota);
    for (const auto &[quota, jobs] : queue.shortages.asKeyValueRange())
        cohort.sum.shortages[quota] += jobs;
}

Quantity unusedOf(const Quota &quota)
{
    return quota.nominal->beyond(*quota.used);
}

/// Fills in what a cohort has borrowed or lent within the tree of `top`. It has borrowed what it uses beyond
/// its quota. It has lent the part of its unused quota that exceeds the unused quota of `top`.
void noteSharing(QueueRow &cohort, const QueueRow &top)
{
    for (QueueQuota &quota : cohort.quotas) {
        const QueueQuota *all = findQuota(top.quotas, quota.flavor, quota.resource);
        if (!all || !all->nominal || !all->used || !quota.nominal || !quota.used)
            continue;
        if (quota.used > quota.nominal)
            quota.borrowed = *quota.used - *quota.nominal;
        else if (unusedOf(quota) > unusedOf(*all))
            quota.loan = std::make_shared<const Loan>(Loan{unusedOf(quota) - unusedOf(*all)});
    }
}

} // namespace

std::vector<CohortRow> summariseCohorts(const Snapshot &snapshot, const std::vector<QueueRow> &queues)
{
    // A gang scheduler's parent queue already counts what its children hold, so only queues without children
    // are added up.
    QSet<QByteArray> parents;
    for (const QueueRow &queue : queues) {
        if (queue.id.scheduler.gate == Gate::Pods)
            parents.insert(QueueId{queue.id.scheduler, queue.above.value(0)}.key());
    }
    std::map<QByteArray, CohortRow> byKey;
    for (const QueueRow &queue : queues) {
        const QStringList cohorts = cohortsOf(queue);
        for (qsizetype i = 0; i < cohorts.size() && !parents.contains(queue.id.key()); ++i) {
            const QueueRow blank{.id = {queue.id.scheduler, cohorts[i]},
                                 .above = cohorts.sliced(i + 1),
                                 .pending = 0,
                                 .admitted = 0};
            addQueue(byKey.try_emplace(blank.id.key(), CohortRow{blank}).first->second, queue);
        }
    }
    // A parent queue's row shows its own quota and limit, since those bound the queues below it.
    for (const QueueRow &queue : queues) {
        if (const auto own = byKey.find(queue.id.key());
            own != byKey.end() && parents.contains(queue.id.key()))
            own->second.sum.quotas = queue.quotas;
    }

    const SchedulerState &manager = snapshot.manager();
    const GpuQuotas gpuQuotas(manager, snapshot);
    for (const auto &cohort : manager.cohorts.records()) {
        const auto own = byKey.find(QueueId{manager.info.id, cohort->name}.key());
        for (const QString &name :
             own == byKey.end() ? QStringList() : QStringList{cohort->name} + own->second.sum.above) {
            for (Quota quota : cohort->quotas) {
                quota.used = Quantity();
                addQuota(byKey[QueueId{manager.info.id, name}.key()].sum.quotas,
                         {quota, nullptr, gpuQuotas.counts(quota.resource)});
            }
        }
    }
    const auto topOf = [&](const CohortRow &row) -> const QueueRow & {
        const QueueId &id = row.sum.id;
        return byKey.at(QueueId{id.scheduler, row.sum.above.isEmpty() ? id.name : row.sum.above.last()}.key())
            .sum;
    };
    std::vector<CohortRow> rows;
    rows.reserve(byKey.size());
    for (CohortRow row : byKey | std::views::values) {
        if (!row.sum.above.isEmpty() && row.sum.id.scheduler.gate == Gate::Job)
            noteSharing(row.sum, topOf(row));
        row.sum.scarcest = scarcestOf(row.sum.quotas, row.sum.shortages);
        rows.push_back(std::move(row));
    }
    // The most starved come first, each with the cohorts below it.
    std::ranges::sort(rows, {}, [&](const CohortRow &row) {
        return std::tuple(topOf(row).waitingSince.value_or(Timestamp::max()), row.sum.id.name.isEmpty(),
                          row.sum.id.scheduler.gate, row.path());
    });
    return rows;
}

} // namespace batchscope
