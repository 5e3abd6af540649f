#include "app/commands/console.h"
#include "app/commands/jobjson.h"
#include "app/commands/jobstory.h"
#include "app/commands/jsonvalues.h"
#include "app/commands/reading.h"
#include "models/analysis/jobname.h"
#include "models/failures/failurewording.h"
#include "models/session/pastreports.h"

namespace batchscope {
namespace {

/// `job` is a JobRow or a PastJob.
template <typename AnyJob>
ExitStatus printJob(const AnyJob &job, const JobDetail &detail, const FailureLog &log,
                    const Analysis &analysis, OutputFormat format)
{
    if (format != OutputFormat::Json)
        return printResult(storyOf(job, detail, log, analysis).toUtf8());
    QJsonObject entry = jobAsJson(job, detail, log);
    if constexpr (std::is_same_v<AnyJob, PastJob>)
        entry.insert(u"team",
                     orNull(teamOf(job.run.namespaceName, job.run.labels, analysis.settings.teamLabel)));
    return printResult(toJsonText(QJsonDocument(QJsonObject{{u"schema"_s, 1},
                                                            {u"context"_s, analysis.context.name},
                                                            {u"demo"_s, analysis.context.isDemo},
                                                            {u"job"_s, entry}})));
}

ExitStatus explainPresent(JobRow job, Monitor *monitor, const Analysis &analysis, OutputFormat format,
                          const Invocation &invocation)
{
    const Uid &uid = job.record->uid;
    const std::optional<JobDetail> early =
        monitor ? awaitAnswer(monitor->describeJob(uid), invocation) : std::nullopt;
    if (!early)
        return failure(timedOut(invocation, tr("the job's detail")).message);
    JobDetail detail = *early;
    if (job.waiting)
        detail.remedies = awaitAnswer(monitor->findRemedies(uid), invocation).value_or(std::vector<Remedy>());
    FailureLog log{detail.failure};
    if (detail.failure) {
        log = awaitAnswer(monitor->readFailureLog(uid), invocation)
                  .value_or(FailureLog{detail.failure, fail(timedOut(invocation, tr("the log")))});
        detail.reviseFailure(log.failure);
        job.reviseFailure(log.failure);
    }
    return printJob(job, detail, log, analysis, format);
}

ExitStatus explainPast(const PastJob &job, const Analysis &analysis, OutputFormat format)
{
    return printJob(job, job.toDetail(), job.toFailureLog(), analysis, format);
}

/// Looks for the job in history. `notFound` says why the cluster does not have the job, and is returned if
/// history lacks it too.
Result<PastJob> findPastJob(const Workspace &workspace, const KnownContext &context, const JobName &name,
                            const Error &notFound)
{
    Result<std::vector<PastJob>> jobs =
        pastJobsOf(workspace, context, {.namespaceName = name.namespaceName, .name = name.name});
    if (!jobs)
        return fail(tr("%1 History cannot be read. %2").arg(notFound.message, jobs.error().message));
    std::erase_if(*jobs, [&](const PastJob &job) {
        return !name.allows(job.run.resource, frameworkNameOf(job.run.resource));
    });
    if (jobs->size() <= 1)
        return jobs->empty() ? fail(notFound) : Result<PastJob>(jobs->front());
    QStringList fullNames;
    for (const PastJob &job : *jobs)
        fullNames.append(job.run.resource + u'/' + name.namespaceName + u'/' + name.name);
    return fail(tr("History has several jobs of that name. Choose one of: %1.").arg(fullNames.join(u", ")));
}

ExitStatus runExplain(const Invocation &invocation, const Workspace &workspace)
{
    const Result<OutputFormat> format = outputFormatOf(invocation);
    if (!format)
        return wrongUsage(format.error().message);
    if (invocation.arguments.isEmpty())
        return wrongUsage(tr("Name the job to explain, as NAMESPACE/NAME."));
    const Result<JobName> name = jobNameIn(invocation.arguments.first(), invocation);
    if (!name)
        return wrongUsage(name.error().message);
    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts)
        return failure(contexts.error().message);

    const ClusterReading reading(*contexts, invocation, workspace,
                                 {.alsoInNamespaces = {name->namespaceName}, .forecasts = true});
    const Analysis &analysis = *reading.analyses().front();
    warnOfTrouble(analysis);
    if (analysis.failure()) {
        // Answer from history only for a job that has ended. For any other job, the recorded state may be
        // long out of date.
        if (const Result<PastJob> past = findPastJob(workspace, contexts->front(), *name, {});
            past && past->run.ended)
            explainPast(*past, analysis, *format);
        return ExitStatus::Failed;
    }
    const Result<const JobRow *> job = findJob(analysis, *name);
    const ExitStatus ofReading = exitStatusOf(reading.analyses(), invocation);
    if (job)
        return std::max(ofReading, explainPresent(**job, reading.monitorOf(analysis.context.name), analysis,
                                                  *format, invocation));
    const bool mayBePast = job.error().kind == ErrorKind::NotFound;
    const Result<PastJob> past =
        mayBePast ? findPastJob(workspace, contexts->front(), *name, job.error()) : fail(job.error());
    return past ? std::max(ofReading, explainPast(*past, analysis, *format)) : failure(past.error().message);
}

} // namespace

Command explainCommand()
{
    return {.name = u"explain"_s,
            .usage = tr("explain [RESOURCE/]NAMESPACE/NAME [-o table|json]"),
            .summary = tr("Say what one job asks for, why it waits or failed, and what it used."),
            .options = {outputOption()},
            .mostArguments = 1,
            .run = runExplain};
}

} // namespace batchscope
