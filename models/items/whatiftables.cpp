#include "models/admission/amounts.h"
#include "models/admission/quotawording.h"
#include "models/admission/wording.h"
#include "models/items/tablebuilder.h"
#include "models/items/tables.h"
#include "models/simulation/fatewording.h"

namespace batchscope {

namespace {

/// The state whose colour stands for the outcome.
JobState stateAfter(const JobFate &fate)
{
    switch (outcomeOf(fate)) {
    case JobOutcome::Starts:
        return JobState::Running;
    case JobOutcome::Preempted:
    case JobOutcome::DisplacedUnplaced:
        return JobState::Failed;
    case JobOutcome::Readmitted:
    case JobOutcome::Displaced:
        return JobState::Restarting;
    case JobOutcome::StartsInPart:
    case JobOutcome::Admitted:
    case JobOutcome::AdmittedUnplaced:
        return JobState::Pending;
    case JobOutcome::Ends:
        return JobState::Succeeded;
    case JobOutcome::Waits:
        break;
    }
    return JobState::Queued;
}

/// Among the jobs of one outcome, those nearest the head of a line come first.
SortKey rankAfter(const JobFate &fate)
{
    constexpr qint64 positions = 1'000'000'000;
    const std::optional<qint64> position = fate.waiting ? fate.waiting->position : std::nullopt;
    return double(qint64(outcomeOf(fate)) * positions + position.value_or(positions - 1));
}

bool fateMatches(const JobFate &fate, const RowFilter &filter)
{
    return hasAllWords(filter, {fate.record->name, fate.record->namespaceName, fate.queue.name, fate.owner,
                                labelOf(outcomeOf(fate))});
}

QString describeLevel(const QuotaShift &shift, const QuotaShift::Level &level)
{
    const ResourceName resource(shift.resource);
    if (!level.used)
        return level.nominal ? tr("Quota of %1").arg(formatAmount(resource, *level.nominal)) : tr("Unknown");
    const QString used = formatAmount(resource, *level.used);
    return level.nominal ? tr("%1 of %2").arg(used, formatAmount(resource, *level.nominal)) : used;
}

} // namespace

Table fatesTable(const SharedRows<JobFate> &fates, std::shared_ptr<const Catalogue> catalogue)
{
    const auto linkToJob = [](const JobFate &fate) {
        return fate.isNew ? std::nullopt
                          : std::optional(Drilldown::toJob(fate.record->uid, fate.record->qualifiedName()));
    };
    return TableOf<JobFate>(
               fates, [](const JobFate &fate) { return fate.record->uid; }, fateMatches)
        .text({u"Job"_s, tr("Job"), tr("The job's namespace and name.")}, 24,
              [](const JobFate &fate) { return fate.record->qualifiedName(); })
        .linkedTo(linkToJob)
        .leadingTo(linkToJob)
        .text({u"Queue"_s, tr("Queue"), tr("The queue whose quota the job takes.")}, 10,
              [](const JobFate &fate) { return fate.queue.name; })
        .linkedTo([](const JobFate &fate) {
            return fate.queue.name.isEmpty() ? std::nullopt : std::optional(Drilldown::toQueue(fate.queue));
        })
        .ifRoom()
        .count({u"GPUs"_s, tr("GPUs"), tr("The whole GPUs that all the job's pods request.")},
               [](const JobFate &fate) { return fate.gpus; })
        .column(
            {u"Before"_s, tr("Before"), tr("The job's state in the real cluster.")}, Column::Kind::Text, 18,
            [](const JobFate &fate) {
                return Cell{describeBefore(fate), fate.isNew ? CellMark() : fate.stateNow};
            },
            [](const JobFate &fate) { return SortKey(double(fate.stateNow)); })
        .column(
            {u"After"_s, tr("After"),
             tr("What happens to the job in the simulation, once nothing more moves.")},
            Column::Kind::Text, 17,
            [](const JobFate &fate) { return Cell{describeAfter(fate), stateAfter(fate)}; }, rankAfter)
        .text({u"Detail"_s, tr("Detail"), tr("Its flavors, the job that preempts it, or why it waits.")}, 40,
              describeDetail)
        .explainedBy([](const JobFate &fate) {
            return fate.waiting && !fate.changes() ? describe(*fate.waiting) : describeDetail(fate);
        })
        .text(ownerColumn(), 9, std::mem_fn(&JobFate::owner))
        .onRequest()
        .keepingAlive(std::move(catalogue))
        .done();
}

Table quotaShiftsTable(const SharedRows<QuotaShift> &shifts)
{
    const auto keyOfShift = [](const QuotaShift &shift) {
        return QByteArray(shift.queue.key() + (shift.isCohort ? '*' : ' ') + shift.flavor.toUtf8() + ' ' +
                          shift.resource.toUtf8());
    };
    return TableOf<QuotaShift>(shifts, keyOfShift, everyRow)
        .text({u"Queue"_s, tr("Queue"), tr("A queue or cohort whose quota or use would change.")}, 10,
              [](const QuotaShift &shift) { return shift.queue.name; })
        .linkedTo([](const QuotaShift &shift) {
            return shift.isCohort ? std::nullopt : std::optional(Drilldown::toQueue(shift.queue));
        })
        .text({u"Quota"_s, tr("Quota"), tr("The flavor and the resource.")}, 12,
              [](const QuotaShift &shift) { return labelOf(Quota{shift.flavor, shift.resource}); })
        .text(
            {u"Before"_s, tr("Used before"), tr("What is in use in the real cluster, of the nominal quota.")},
            10, [](const QuotaShift &shift) { return describeLevel(shift, shift.before); })
        .text({u"After"_s, tr("Used after"), tr("What would be in use, of the nominal quota.")}, 10,
              [](const QuotaShift &shift) { return describeLevel(shift, shift.after); })
        .done();
}

} // namespace batchscope
