#include "models/failures/failurewording.h"
#include "models/history/failurereport.h"
#include "models/items/tablebuilder.h"
#include "models/items/tables.h"

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

bool failedJobMatches(const FailedJob &job, const RowFilter &filter)
{
    const Failure &failure = *job.failure;
    return std::ranges::all_of(filter.words, [&](const QString &word) {
        if (const std::optional<QStringView> name = valueOfField(word, u"namespace"))
            return *name == failure.namespaceName;
        const qsizetype by =
            word.contains(u':') ? failureGroupingKeys().indexOf(word.section(u':', 0, 0)) : -1;
        if (by >= 0)
            return word.compare(job.filterWordIn(FailureGrouping(by)), Qt::CaseInsensitive) == 0;
        return hasWord(word, {failure.qualifiedName(), job.team, job.owner, labelOf(failure.cause),
                              failure.node, failure.preemptor, frameworkNameOf(failure.resource)});
    });
}

} // namespace

Table failuresTable(const SharedRows<FailedJob> &jobs, const Scope &scope)
{
    return TableOf<FailedJob>(jobs, std::mem_fn(&FailedJob::key), failedJobMatches)
        .text({u"Name"_s, tr("Name"), tr("The job, which may have been deleted since.")}, 22,
              [](const FailedJob &job) { return job.failure->name; })
        .text({u"Namespace"_s, tr("Namespace"), tr("The namespace of the job's object.")}, 11,
              [](const FailedJob &job) { return job.failure->namespaceName; })
        .linkedTo([](const FailedJob &job) { return Drilldown::toNamespace(job.failure->namespaceName); })
        .text(teamColumn(), 11, std::mem_fn(&FailedJob::team))
        .onRequest()
        .text({u"Framework"_s, tr("Framework"), tr("The kind of the job's object.")}, 11,
              [](const FailedJob &job) { return frameworkNameOf(job.failure->resource); })
        .ifRoom()
        .text({u"Cause"_s, tr("Cause"),
               tr("Why the pod that failed first did, from its status, its node and its log.")},
              19, [](const FailedJob &job) { return labelOf(job.failure->cause); })
        .explainedBy([](const FailedJob &job) { return describe(*job.failure); })
        .column(
            {u"Blame"_s, tr("Blame"), tr("Whether the cause lies with the job or with the cluster.")},
            Column::Kind::Text, 11,
            [](const FailedJob &job) { return Cell{labelOf(job.failure->blame), job.failure->blame}; },
            [](const FailedJob &job) { return SortKey(labelOf(job.failure->blame)); })
        .text({u"Node"_s, tr("Node"), tr("The node of the pod that failed first.")}, 12,
              [](const FailedJob &job) { return job.failure->node; })
        .linkedTo([](const FailedJob &job) {
            return job.failure->node.isEmpty() ? std::nullopt
                                               : std::optional(Drilldown::toNode(job.failure->node));
        })
        .text({u"Preempted by"_s, tr("Preempted by"),
               tr("The job that took its place, where Kueue or the scheduler's event names it.")},
              12, [](const FailedJob &job) { return job.failure->preemptor; })
        .count({u"Attempts"_s, tr("Times"), tr("The job's attempts that failed in this way on this node.")},
               [](const FailedJob &job) { return std::optional(job.attempts); })
        .ifRoom()
        .column(
            {u"GPU-hours lost"_s, tr("GPU-hours lost"),
             tr("What the pods of those attempts had held. Checkpoints may have saved some of that work.")},
            Column::Kind::Number, 6, [](const FailedJob &job) { return Cell{formatHours(job.lostGpuHours)}; },
            [](const FailedJob &job) { return numberKey(job.lostGpuHours); })
        .age({u"Failed"_s, tr("Ago"), tr("The time since the last of those attempts failed.")}, scope.at,
             [](const FailedJob &job) { return std::optional(job.failure->time()); })
        .text(ownerColumn(), 9, std::mem_fn(&FailedJob::owner))
        .linkedTo([](const FailedJob &job) { return linkToOwner(job.owner); })
        .ifRoom()
        .objects([context = scope.context.name](const FailedJob &job) {
            return ObjectName::ofJob(context, job.failure->resource, job.failure->qualifiedName(),
                                     job.failure->job);
        })
        .done();
}

} // namespace batchscope
