#include "app/commands/console.h"
#include "app/commands/jobjson.h"
#include "app/commands/reading.h"
#include "models/admission/amounts.h"
#include "models/admission/wording.h"
#include "models/analysis/checklist.h"
#include "models/analysis/jobname.h"
#include "models/support/format.h"

#include <QFutureWatcher>

#include <ranges>

namespace batchscope {
namespace {

/// Empty for a table without rows.
QString titledTable(const QString &title, const TextTable &table)
{
    return table.rows.isEmpty() ? QString() : u'\n' + title + u'\n' + table.render(u"  "_s);
}

QString sizeAsText(const JobRow &job, const JobDetail &detail)
{
    if (!job.requests) {
        const QString gpus =
            job.gpusAsked ? tr("It asks for %1. ").arg(countOf(*job.gpusAsked, "GPU", "GPUs")) : QString();
        return wrapped(gpus + (job.gpusAsked ? tr("What else it asks for is unknown. %1")
                                             : tr("What it asks for is unknown. %1"))
                                  .arg(job.problem()));
    }
    if (podCountOf(detail.demand) == 0)
        return wrapped(tr("It asks for no pods."));
    TextTable sets;
    for (const PodSet &set : detail.demand) {
        if (set.count > 0)
            sets.rows.append({set.name.isEmpty() ? tr("pods") : set.name, countOf(set.count, "pod", "pods"),
                              tr("each with %1").arg(describeRequests(set.requests))});
    }
    const QString total = isFinished(job.state) ? tr("It asked for %1.") : tr("It asks for %1.");
    return wrapped(total.arg(describeRequests(*job.requests))) +
           (podCountOf(detail.demand) > 1 ? sets.render(u"  "_s) : QString());
}

QString waitAsText(const JobRow &job, Timestamp now)
{
    if (!job.waiting)
        return describeStanding(job).isEmpty() ? QString() : wrapped(describeStanding(job));
    const Waiting &waiting = *job.waiting;
    QString opening =
        (job.state == JobState::Running ? tr("A part of it has waited at %1 for %2.")
                                        : tr("It has waited at %1 for %2."))
            .arg(keyOf(waiting.stage), waiting.since ? formatAge(now - *waiting.since) : unknownMark());
    if (waiting.position)
        opening += tr(" It is at position %1 in the queue %2.")
                       .arg(formatCount(waiting.position), waiting.queue.name);
    TextTable stages;
    for (const StageCheck &check : checklistOf(job))
        stages.rows.append(
            {labelOf(check.stage), labelOf(check.standing).toLower(), check.notes.join(u"; ")});
    return u'\n' + wrapped(opening) + wrapped(describe(waiting)) + titledTable(tr("Stages"), stages);
}

QString podsAsText(const JobDetail &detail)
{
    // The pods in trouble come first, so that they are among those shown.
    auto pods = detail.pods;
    std::ranges::stable_partition(pods, [](const auto &pod) { return pod->waiting || pod->failed; });
    constexpr size_t mostShown = 20;
    TextTable table;
    for (const auto &pod : pods | std::views::take(mostShown))
        table.rows.append(
            {pod->name, statusOf(*pod), pod->node.isEmpty() ? tr("no node") : tr("on %1").arg(pod->node)});
    const QString more = pods.size() > mostShown
                             ? tr("  and %1 more\n").arg(formatCount(qint64(pods.size() - mostShown)))
                             : QString();
    return detail.knowsPods ? titledTable(tr("Pods"), table) + more : tr("\nIts pods cannot be read.\n");
}

QString storyOf(const JobRow &job, const JobDetail &detail, const Analysis &analysis)
{
    const JobRecord &record = *job.record;
    QStringList heading{record.qualifiedName(), record.framework->name, labelOf(job.state),
                        analysis.context.name};
    if (analysis.context.isDemo)
        heading.append(tr("Demo data"));
    QString text = plainLine(heading.join(u" · "_s)) + u"\n\n"_s + sizeAsText(job, detail);
    if (job.requests && !job.problem().isEmpty())
        text += wrapped(job.problem());
    text += waitAsText(job, analysis.at);

    TextTable obstacles;
    for (const Obstacle &one : detail.obstacles)
        obstacles.rows.append({keyOf(one.kind), one.name, one.role});
    text += titledTable(tr("In its way"), obstacles);
    const QStringList steps = nextStepsFor(job);
    if (!steps.isEmpty())
        text += tr("\nWhat to do\n");
    for (const QString &step : steps)
        text += wrapped(step, u"  "_s);
    TextTable timeline;
    for (const JobDetail::Moment &moment : detail.timeline)
        timeline.rows.append(
            {moment.at ? formatTime(*moment.at) : unknownMark(), moment.title, moment.detail});
    return text + podsAsText(detail) + titledTable(tr("Timeline"), timeline);
}

Result<JobDetail> awaitDetail(Monitor *monitor, const JobRow &job, const Invocation &invocation)
{
    QFutureWatcher<JobDetail> detail;
    QEventLoop loop;
    QObject::connect(&detail, &QFutureWatcherBase::finished, &loop, &QEventLoop::quit);
    if (monitor) {
        detail.setFuture(monitor->describeJob(job.record->uid));
        runUntilDeadline(loop, invocation);
    }
    if (detail.future().resultCount() == 0)
        return fail(timedOut(invocation, tr("the job's detail")));
    return detail.result();
}

ExitStatus runExplain(const Invocation &invocation, const Workspace &workspace)
{
    const Result<OutputFormat> format = outputFormatOf(invocation);
    if (!format)
        return wrongUsage(format.error().message);
    if (invocation.arguments.isEmpty())
        return wrongUsage(tr("Name the job to explain, as NAMESPACE/NAME."));
    // As with kubectl, a bare name is in the one namespace that the options give.
    const QString &argument = invocation.arguments.first();
    const bool isBare = !argument.contains(u'/') && invocation.namespaces.size() == 1;
    const Result<JobName> name =
        JobName::parse(isBare ? invocation.namespaces.first() + u'/' + argument : argument);
    if (!name)
        return wrongUsage(name.error().message);
    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts)
        return failure(contexts.error().message);

    const ClusterReading reading(*contexts, invocation, workspace, {.alsoInNamespace = name->namespaceName});
    const Analysis &analysis = *reading.analyses().front();
    warnOfTrouble(analysis);
    if (analysis.failure())
        return ExitStatus::Failed;
    const Result<const JobRow *> job = findJob(analysis, *name);
    if (!job)
        return failure(job.error().message);
    const Result<JobDetail> detail = awaitDetail(reading.monitorOf(analysis.context.name), **job, invocation);
    if (!detail)
        return failure(detail.error().message);

    const QJsonObject answer{{u"schema"_s, 1},
                             {u"context"_s, analysis.context.name},
                             {u"demo"_s, analysis.context.isDemo},
                             {u"job"_s, jobAsJson(**job, *detail)}};
    const QByteArray output = format == OutputFormat::Json ? toJsonText(QJsonDocument(answer))
                                                           : storyOf(**job, *detail, analysis).toUtf8();
    return std::max(exitStatusOf(reading.analyses(), invocation), printResult(output));
}

} // namespace

Command explainCommand()
{
    return {.name = u"explain"_s,
            .usage = tr("explain [RESOURCE/]NAMESPACE/NAME [-o table|json]"),
            .summary = tr("Say what one job asks for, why it waits, and what stands in its way."),
            .options = {outputOption()},
            .mostArguments = 1,
            .run = runExplain};
}

} // namespace batchscope
