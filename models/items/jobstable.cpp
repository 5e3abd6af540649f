#include "models/admission/wording.h"
#include "models/failures/failurewording.h"
#include "models/items/tablebuilder.h"
#include "models/items/tables.h"
#include "models/simulation/forecastwording.h"

namespace batchscope {

namespace {

using Kind = Column::Kind;

bool jobHasField(const JobRow &job, QStringView field, QStringView value, Timestamp now)
{
    if (field == u"is")
        return value == u"waiting" ? job.waiting != nullptr
                                   : std::ranges::any_of(job.findings, [&](const Finding &finding) {
                                         return keyOf(finding.kind) == value;
                                     });
    if (field == u"reason")
        return job.reason() && keyOf(*job.reason()) == value;
    if (field == u"cause" || field == u"blame")
        return job.failure &&
               value == (field == u"cause" ? keyOf(job.failure->cause) : keyOf(job.failure->blame));
    if (field == u"scheduler")
        return value.compare(job.scheduler.name, Qt::CaseInsensitive) == 0;
    if (field == u"node")
        return job.nodes.contains(value);
    if (field == u"older") {
        const std::optional<Duration> age = parseDuration(value.toString());
        return age && job.record->created && now - *job.record->created >= *age;
    }
    if (field == u"ended") {
        const std::optional<Duration> span = parseDuration(value.toString());
        return span && job.hasEndedSince(now - *span);
    }
    return (field == u"namespace" && value == job.record->namespaceName) ||
           (field == u"queue" && value == job.shownQueue()) ||
           (field == u"localqueue" && value == job.queue) ||
           (field == u"runtime" && value == job.record->runtime);
}

QString describeState(const JobRow &job)
{
    return job.isDeleted && !isFinished(job.state) ? tr("Deleted") : labelOf(job.state);
}

QString explainWait(const JobRow &job)
{
    return job.waiting ? describe(*job.waiting) : QString();
}

const Forecast *forecastOf(const JobRow &job)
{
    return job.waiting ? job.waiting->forecast.get() : nullptr;
}

Cell startCell(Timestamp now, const JobRow &job)
{
    const Forecast *forecast = forecastOf(job);
    return forecast ? Cell{.text = describeBriefly(*forecast, now), .time = forecast->likely} : Cell();
}

std::optional<Drilldown> linkToQueue(const JobRow &job)
{
    return job.admittingQueue.isEmpty()
               ? std::nullopt
               : std::optional(Drilldown::toQueue({job.scheduler, job.admittingQueue}));
}

} // namespace

bool jobMatches(Timestamp now, const JobRow &job, const RowFilter &filter)
{
    if ((!filter.framework.isEmpty() && filter.framework != job.record->framework->name) ||
        (filter.state && filter.state != job.state) || (filter.reason && filter.reason != job.reason()))
        return false;
    return std::ranges::all_of(filter.words, [&](const QString &word) {
        if (const std::optional<bool> isNamed = namesPeople(word, job.owner, job.team))
            return *isNamed;
        const QStringView whole(word);
        if (const qsizetype colon = word.indexOf(u':'); colon >= 0)
            return jobHasField(job, whole.first(colon), whole.sliced(colon + 1), now);
        const qsizetype equals = word.indexOf(u'=');
        if (equals < 0)
            return job.mentions(word);
        const bool isNegated = whole.first(equals).endsWith(u'!');
        const QString value = job.label(whole.first(equals).chopped(isNegated ? 1 : 0));
        const QStringView wanted = whole.sliced(equals + 1);
        return (wanted == u"*" ? !value.isEmpty() : value == wanted) != isNegated;
    });
}

Table jobsTable(const Provenance &from, const JobRows &jobs)
{
    return TableOf<JobRow, JobRows>(
               jobs, [](const JobRow &job) { return job.record->uid; }, std::bind_front(jobMatches, from.at))
        .text({u"Name"_s, tr("Name"),
               tr("The job's top-level object. All that it owns counts as a part of it.")},
              24, [](const JobRow &job) { return job.record->name; })
        .text({u"Namespace"_s, tr("Namespace"), tr("The namespace of the job's object.")}, 12,
              [](const JobRow &job) { return job.record->namespaceName; })
        .linkedTo([](const JobRow &job) { return Drilldown::toNamespace(job.record->namespaceName); })
        .text({u"Framework"_s, tr("Framework"), tr("The kind of the job's object.")}, 11,
              [](const JobRow &job) { return job.record->framework->name; })
        .ifRoom()
        .column(
            {u"State"_s, tr("State"),
             tr("From the job, its queue and its pods. A queued job waits for its queue to admit it. A "
                "pending job has been admitted, and none of its pods runs yet.")},
            Kind::Text, 11, [](const JobRow &job) { return Cell{describeState(job), job.state}; },
            [](const JobRow &job) { return SortKey(double(job.state)); })
        .explainedBy([](const JobRow &job) {
            return job.failure ? tr("Its last failure: %1").arg(summaryOf(*job.failure)) : QString();
        })
        .column(
            {u"Waits at"_s, tr("Stage of the wait"),
             tr("The step on its way to running at which the job waits.")},
            Kind::Text, 14,
            [](const JobRow &job) { return Cell{job.waiting ? keyOf(job.waiting->stage) : QString()}; },
            [](const JobRow &job) { return job.waiting ? SortKey(double(job.waiting->stage)) : SortKey(); })
        .explainedBy(explainWait)
        .onRequest()
        .text({u"Queue"_s, tr("Submitted to"), tr("The LocalQueue or Volcano queue that the job names.")}, 10,
              [](const JobRow &job) { return job.queue; })
        .onRequest()
        .column(
            {u"Kueue"_s, tr("Managed by Kueue"), tr("Whether Kueue has a Workload for the job.")}, Kind::Text,
            4, [](const JobRow &job) { return Cell{formatYesNo(job.managed)}; },
            [](const JobRow &job) { return numberKey(job.managed); })
        .ifRoom()
        .count({u"GPUs asked"_s, tr("GPUs requested"),
                tr("The whole GPUs that all the job's pods request, from its object.")},
               [](const JobRow &job) { return job.gpusAsked; })
        .count({u"GPUs held"_s, tr("GPUs held"),
                tr("The whole GPUs of the job's pods that are on a node and have not ended.")},
               [](const JobRow &job) { return job.gpusHeld; })
        .ifRoom()
        .age({u"Created"_s, tr("Age"), tr("The time since the job's object was created.")}, from.at,
             [](const JobRow &job) { return job.record->created; })
        .column(
            {u"Reason"_s, tr("Why it waits"),
             tr("The most lasting of the reasons, from the job's queue, its pods and the nodes.")},
            Kind::Text, 17,
            [](const JobRow &job) { return Cell{job.reason() ? labelOf(*job.reason()) : QString()}; },
            [](const JobRow &job) { return job.reason() ? SortKey(double(*job.reason())) : SortKey(); })
        .explainedBy(explainWait)
        .text({u"Admitting queue"_s, tr("Queue"),
               tr("The ClusterQueue or other queue whose quota the job takes. Where that is not known, it "
                  "is the LocalQueue with its namespace.")},
              12, std::mem_fn(&JobRow::shownQueue))
        .linkedTo(linkToQueue)
        .column(
            {u"Cause"_s, tr("Why it failed"),
             tr("The cause of the job's last failed attempt, from its pods, their nodes and their logs.")},
            Kind::Text, 20,
            [](const JobRow &job) {
                if (!job.failure)
                    return Cell();
                return Cell{job.failure->awaitsPods ? tr("Loading…") : labelOf(job.failure->cause),
                            job.failure->blame};
            },
            [](const JobRow &job) { return job.failure ? SortKey(double(job.failure->cause)) : SortKey(); })
        .explainedBy([](const JobRow &job) {
            return job.failure ? describe(*job.failure) + u' ' + describeBlame(job.failure->blame)
                               : QString();
        })
        .column(
            {u"Cards held"_s, tr("Cards held"),
             tr("The physical GPUs that the job's pods hold. A slice, a replica or a fraction counts as its "
                "part of one.")},
            Kind::Number, 4, [](const JobRow &job) { return Cell{formatDecimal(job.cardsHeld)}; },
            [](const JobRow &job) { return numberKey(job.cardsHeld); })
        .onRequest()
        .column({u"Likely start"_s, tr("Likely start"),
                 tr("When a model of the scheduler starts the job, if the jobs before it run as long as "
                    "similar ones have, or to their time limits.")},
                Kind::Text, 12, std::bind_front(startCell, from.at),
                [](const JobRow &job) {
                    const Forecast *forecast = forecastOf(job);
                    return forecast ? SortKey(toSeconds(
                                          forecast->likely.value_or(Timestamp::max()).time_since_epoch()))
                                    : SortKey();
                })
        .explainedBy([now = from.at](const JobRow &job) {
            const Forecast *forecast = forecastOf(job);
            return forecast ? describe(*forecast, now) + u' ' + describeBasis(*forecast) : QString();
        })
        .text(ownerColumn(), 9, std::mem_fn(&JobRow::owner))
        .linkedTo([](const JobRow &job) { return linkToOwner(job.owner); })
        .text(teamColumn(), 9, std::mem_fn(&JobRow::team))
        .linkedTo([label = from.settings.teamLabel](const JobRow &job) {
            return job.team.isEmpty() ? std::nullopt : std::optional(Drilldown::toTeam(label, job.team));
        })
        .ifRoom()
        .age({u"Ended"_s, tr("Since its end"),
              tr("The time since the job ended. For one that was deleted first, the time since it was last "
                 "seen.")},
             from.at,
             [](const JobRow &job) {
                 return job.isDeleted || isFinished(job.state) ? job.record->stateSince : std::nullopt;
             })
        .objects([context = from.context.name](const JobRow &job) {
            return ObjectName::ofJob(context, job.record->framework->resourceName,
                                     job.record->qualifiedName(), job.record->uid);
        })
        .keepingAlive(from.catalogue)
        .fetchingRecordsAhead()
        .done();
}

} // namespace batchscope
