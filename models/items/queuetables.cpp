#include "models/admission/quotawording.h"
#include "models/items/tablebuilder.h"
#include "models/items/tables.h"

namespace batchscope {

namespace {

bool queueHasWord(const QueueRow &queue, const QString &word)
{
    if (const std::optional<QStringView> name = valueOfField(word, u"queue"))
        return queue.id.name == *name;
    if (const std::optional<QStringView> name = valueOfField(word, u"scheduler"))
        return name->compare(queue.id.scheduler.name, Qt::CaseInsensitive) == 0;
    if (const std::optional<QStringView> name = valueOfField(word, u"cohort"))
        return name->isEmpty() ? queue.above.isEmpty() : queue.above.contains(*name);
    if (const std::optional<QStringView> name = valueOfField(word, u"flavor"))
        return std::ranges::count(queue.quotas, *name, &Quota::flavor) > 0;
    return hasWord(word, {queue.id.name, queue.above.join(u' ')});
}

Cell quotaCell(const QueueRow &queue)
{
    if (!queue.scarcest)
        return {tr("no quota set")};
    const QueueQuota &quota = *queue.scarcest;
    QStringList all;
    for (const QueueQuota &one : queue.quotas)
        all.append(tr("%1: %2").arg(labelOf(one), describeUse(one)));
    const std::optional<double> percent = quota.usedPercent();
    QuotaMeter meter;
    if (percent)
        meter = {quota.nominal > Quantity() ? std::min(*percent / 100, 1.0) : 0,
                 std::clamp(*percent / 100 - 1, 0.0, 1.0),
                 quota.loan ? quota.loan->amount.approximately() / quota.nominal->approximately() : 0};
    return {describeUse(quota), meter, all.join(u'\n')};
}

QString formatGpus(const QueueRow &queue, std::optional<Quantity> Quota::*amount)
{
    const auto isUnlimited = [](const QueueQuota &one) { return one.countsGpus && one.isUnlimited; };
    return amount == &Quota::nominal && std::ranges::any_of(queue.quotas, isUnlimited)
               ? tr("unlimited")
               : formatDecimal(queue.gpus(amount));
}

/// The columns that a queue and a cohort have in common. `queueOf` gives a row's figures.
template <typename Row, typename QueueOf>
void addQuotaAndBacklog(TableOf<Row> &table, Timestamp now, QueueOf queueOf)
{
    table
        .text({u"Scarcest"_s, tr("Scarcest resource"),
               tr("The flavor and resource that most queued jobs lack, or else the one that is fullest.")},
              10,
              [=](const Row &row) {
                  return queueOf(row).scarcest ? labelOf(*queueOf(row).scarcest) : QString();
              })
        .column(
            {u"Use"_s, tr("Its use and quota"),
             tr("What admitted jobs reserve of that resource, and its nominal quota, from the status of the "
                "queues. The meter's notch is at the nominal quota.")},
            Column::Kind::Text, 34, [=](const Row &row) { return quotaCell(queueOf(row)); },
            [=](const Row &row) {
                return numberKey(queueOf(row).scarcest ? queueOf(row).scarcest->usedPercent() : std::nullopt);
            })
        .count({u"Pending"_s, tr("Jobs queued"),
                tr("The jobs that wait for quota, from the status of the queues. Kueue calls them pending "
                   "Workloads.")},
               [=](const Row &row) { return queueOf(row).pending; })
        .column(
            {u"Longest wait (seconds)"_s, tr("Longest wait"),
             tr("How long the job that has been queued for longest has waited, from its Workload or "
                "PodGroup.")},
            Column::Kind::Number, 6,
            [=](const Row &row) {
                return queueOf(row).pending == 0 && !queueOf(row).waitingSince
                           ? Cell()
                           : Cell{ageCell(queueOf(row).waitingSince, now).text};
            },
            [=](const Row &row) {
                return queueOf(row).waitingSince
                           ? SortKey(std::round(toSeconds(now - *queueOf(row).waitingSince)))
                           : SortKey();
            })
        .count({u"Admitted"_s, tr("Jobs admitted"),
                tr("The jobs that hold quota and have not ended, from the status of the queues.")},
               [=](const Row &row) { return queueOf(row).admitted; })
        .ifRoom();
    const auto addGpus = [&](const ColumnName &name, std::optional<Quantity> Quota::*amount) {
        table
            .column(
                name, Column::Kind::Number, 5,
                [=](const Row &row) { return Cell{formatGpus(queueOf(row), amount)}; },
                [=](const Row &row) { return numberKey(queueOf(row).gpus(amount)); })
            .ifRoom();
    };
    addGpus({u"GPUs in use"_s, tr("GPUs in use"),
             tr("The GPUs that admitted jobs reserve, over all flavors, from the status of the queues.")},
            &Quota::used);
    addGpus({u"GPU quota"_s, tr("GPU quota"), tr("The nominal quota of GPUs, over all flavors.")},
            &Quota::nominal);
}

Drilldown linkToQueuesIn(const QueueId &cohort)
{
    const QString scheduler = u"scheduler:"_s + cohort.scheduler.key();
    return {.page = Drilldown::Page::Queues,
            .text = !cohort.name.isEmpty()               ? u"cohort:"_s + cohort.name
                    : cohort.scheduler.gate == Gate::Job ? scheduler + u" cohort:"_s
                                                         : scheduler};
}

} // namespace

bool queueMatches(const QueueRow &queue, const RowFilter &filter)
{
    return std::ranges::all_of(filter.words, std::bind_front(queueHasWord, std::cref(queue)));
}

Table queuesTable(const Provenance &from, const SharedRows<QueueRow> &queues)
{
    TableOf<QueueRow> table(
        mostStarvedFirst(queues.all()), [](const QueueRow &row) { return row.id.key(); }, queueMatches);
    table
        .column(
            {u"Queue"_s, tr("Queue"),
             tr("A ClusterQueue of Kueue, or a queue of Volcano or KAI. Until you sort them, the queues "
                "whose jobs "
                "have waited longest come first.")},
            Column::Kind::Text, 16,
            [](const QueueRow &row) {
                return row.inactivity.isEmpty()
                           ? Cell{row.label()}
                           : Cell{tr("%1 (admits nothing)").arg(row.label()), {}, plainLine(row.inactivity)};
            },
            [](const QueueRow &row) { return SortKey(row.id.name); })
        .text({u"Scheduler"_s, tr("Scheduler"), tr("The scheduler that has the queue.")}, 9,
              [](const QueueRow &row) { return QString(row.id.scheduler.name); })
        .onRequest()
        .text(
            {u"Within"_s, tr("Cohort"),
             tr("The cohort in which the queue lends and borrows quota. For Volcano and KAI it is the parent "
                "queue.")},
            8, [](const QueueRow &row) { return row.above.value(0); })
        .linkedTo([](const QueueRow &row) {
            return row.above.isEmpty() ? std::nullopt
                                       : std::optional(linkToQueuesIn({row.id.scheduler, row.above.first()}));
        })
        .ifRoom();
    addQuotaAndBacklog(table, from.at, std::identity());
    return table
        .objects([context = from.context.name, schedulers = from.schedulers](const QueueRow &row) {
            const auto scheduler = std::ranges::find(schedulers, row.id.scheduler, &SchedulerInfo::id);
            return ObjectName{context,
                              scheduler == schedulers.end() ? QString() : QString(scheduler->queueSource),
                              {},
                              row.id.name};
        })
        .done();
}

Table cohortsTable(const Provenance &from, const SharedRows<CohortRow> &cohorts)
{
    const auto link = [](const CohortRow &row) { return linkToQueuesIn(row.sum.id); };
    TableOf<CohortRow> table(
        cohorts, [](const CohortRow &row) { return row.sum.id.key(); },
        [](const CohortRow &row, const RowFilter &filter) {
            return !filter.queues || filter.queues->contains(row.sum.id.key());
        });
    table
        .text({u"Cohort"_s, tr("Cohort"),
               tr("Queues that lend each other their unused quota, added up. A cohort includes those below "
                  "it. For Volcano and KAI it is a parent queue, with its own quota and limit.")},
              16,
              [](const CohortRow &row) {
                  const QueueId &id = row.sum.id;
                  return !id.name.isEmpty()               ? row.path()
                         : id.scheduler.gate == Gate::Job ? tr("In no cohort")
                                                          : tr("%1's queues").arg(id.scheduler.name);
              })
        .linkedTo(link)
        .leadingTo(link)
        .count({u"Queues"_s, tr("Queues"), tr("The queues that are added up in this row.")},
               [](const CohortRow &row) { return std::optional(row.queues); });
    addQuotaAndBacklog(table, from.at, [](const CohortRow &row) -> const QueueRow & { return row.sum; });
    return table.done();
}

QString labelOf(QueueMember::Role role)
{
    constexpr std::array labels{QT_TR_NOOP("Holds quota"), QT_TR_NOOP("Holds quota, cannot be placed"),
                                QT_TR_NOOP("Waits"), QT_TR_NOOP("Preempted, waits again")};
    return tr(labels.at(size_t(role)));
}

Table queueMembersTable(const Provenance &from, const SharedRows<QueueMember> &members)
{
    const auto matches = [](const QueueMember &member, const RowFilter &filter) {
        return !filter.queues || filter.queues->contains(QueueId{member.scheduler, member.queue}.key());
    };
    const auto linkToJob = [](const QueueMember &member) { return Drilldown::toJob(member.uid, member.job); };
    return TableOf<QueueMember>(
               members, [](const QueueMember &member) { return member.uid; }, matches)
        .text(
            {u"Queue"_s, tr("Queue"),
             tr("The ClusterQueue, or the queue of Volcano or KAI, whose quota the job holds or waits for.")},
            12,
            [](const QueueMember &member) {
                return member.isQueueNameShared ? u"%1 (%2)"_s.arg(member.queue, member.scheduler.name)
                                                : member.queue;
            })
        .linkedTo(
            [](const QueueMember &member) { return Drilldown::toQueue({member.scheduler, member.queue}); })
        .text({u"Job"_s, tr("Job"), tr("The job's namespace and name.")}, 26,
              [](const QueueMember &member) { return member.job; })
        .linkedTo(linkToJob)
        .leadingTo(linkToJob)
        .text({u"Standing"_s, tr("Holds or waits"),
               tr("Whether the job holds quota or waits for it, from its Workload or PodGroup.")},
              12, [](const QueueMember &member) { return labelOf(member.role); })
        .column(
            {u"Position"_s, tr("Position in queue"),
             tr("Its place among the jobs that wait in its queue, from 1.")},
            Column::Kind::Number, 3,
            [](const QueueMember &member) {
                return Cell{member.position ? formatCount(member.position) : QString()};
            },
            [](const QueueMember &member) { return numberKey(member.position); })
        .count({u"GPUs"_s, tr("GPUs requested"), tr("The whole GPUs that all the job's pods request.")},
               [](const QueueMember &member) { return member.gpus; })
        .age({u"Since"_s, tr("Time held or waited"),
              tr("How long the job has held its quota, or has been in the queue.")},
             from.at, [](const QueueMember &member) { return member.since; })
        .people()
        .objects([context = from.context.name](const QueueMember &member) {
            return ObjectName::ofJob(context, member.framework->resourceName, member.job, member.uid);
        })
        .keepingAlive(from.catalogue)
        .done();
}

Table flavorsTable(const SharedRows<FlavorRow> &flavors)
{
    const auto link = [](const FlavorRow &row) {
        return Drilldown{.page = Drilldown::Page::Queues, .text = u"flavor:"_s + row.name};
    };
    return TableOf<FlavorRow>(
               flavors, [](const FlavorRow &row) { return row.name.toUtf8(); }, everyRow)
        .text({u"GPU flavor"_s, tr("GPU flavor"), tr("A ResourceFlavor of Kueue that has quota for GPUs.")},
              12, [](const FlavorRow &row) { return row.name; })
        .linkedTo(link)
        .leadingTo(link)
        .count(
            {u"Quota"_s, tr("GPU quota"), tr("The nominal GPUs of all queues and cohorts in this flavor.")},
            [](const FlavorRow &row) { return row.quota; })
        .count({u"Quota held"_s, tr("GPUs in use"),
                tr("The GPUs that admitted jobs reserve in this flavor, from the status of the queues.")},
               [](const FlavorRow &row) { return row.held; })
        .count({u"Held by jobs that cannot be placed"_s, tr("Held without a node"),
                tr("The GPUs that are reserved by jobs whose pods wait for a node.")},
               [](const FlavorRow &row) { return row.heldUnplaced; })
        .count({u"Physical"_s, tr("GPUs on its nodes"),
                tr("The allocatable GPUs of the nodes that have the flavor's labels.")},
               [](const FlavorRow &row) { return row.physical; })
        .count({u"Free"_s, tr("GPUs free"),
                tr("The GPUs that no pod holds, on those of its nodes that take pods.")},
               [](const FlavorRow &row) { return row.free; })
        .count({u"Largest pod that could start"_s, tr("Most GPUs free on one node"),
                tr("No pod that asks for more GPUs than this could start now.")},
               [](const FlavorRow &row) { return row.largestPod; })
        .done();
}

} // namespace batchscope
