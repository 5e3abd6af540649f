#include "app/commands/jobstory.h"

#include "app/commands/console.h"
#include "models/admission/amounts.h"
#include "models/admission/wording.h"
#include "models/analysis/checklist.h"
#include "models/analysis/usewording.h"
#include "models/failures/failurewording.h"
#include "models/simulation/forecastwording.h"
#include "models/support/format.h"
#include "models/support/limits.h"
#include "models/support/logtext.h"

#include <ranges>

namespace batchscope {

using namespace Qt::StringLiterals;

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
    if (isFinished(job.state))
        return wrapped(tr("It asked for %1.").arg(describeRequests(*job.requests)));
    if (podCountOf(detail.demand) == 0)
        return wrapped(tr("It asks for no pods."));
    TextTable sets;
    for (const PodSet &set : detail.demand) {
        if (set.count > 0)
            sets.rows.append({set.name.isEmpty() ? tr("template") : set.name,
                              countOf(set.count, "pod", "pods"),
                              tr("each with %1").arg(describeRequests(set.requests))});
    }

    QStringList sentences{tr("It asks for %1.").arg(describeRequests(*job.requests))};
    if (job.cardsHeld > 0 && job.cardsHeld != job.gpusHeld)
        sentences.append(tr("In physical GPUs, it holds %1.").arg(formatDecimal(job.cardsHeld)));
    return wrapped(sentences.join(u' ')) + (podCountOf(detail.demand) > 1 ? sets.render(u"  "_s) : QString());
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

QString outlookAsText(const JobRow &job, const JobDetail &detail, Timestamp now)
{
    if (!job.waiting)
        return {};
    QString text;
    if (const std::shared_ptr<const Forecast> &forecast = job.waiting->forecast)
        text = wrapped(describe(*forecast, now), u"  "_s) + wrapped(describeBasis(*forecast), u"  "_s);
    else if (job.waiting->couldHaveForecast())
        text = wrapped(explainNoForecast(), u"  "_s);
    for (const Remedy &remedy : detail.remedies)
        text += wrapped(remedy.description, u"  "_s);
    return text.isEmpty() ? text : tr("\nWhen it will start\n") + text;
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

QString describeOwner(const QString &owner)
{
    return owner.isEmpty() ? QString() : tr("owner %1").arg(owner);
}

QString headingOf(QStringList parts, const Analysis &analysis)
{
    parts.removeAll(QString());
    parts.append(analysis.context.name);
    if (analysis.context.isDemo)
        parts.append(tr("Demo data"));
    return plainLine(parts.join(u" · "_s)) + u"\n\n"_s;
}

QString failureAsText(const FailureLog &log, JobState state, Timestamp now)
{
    if (!log.failure)
        return {};
    const Failure &failure = *log.failure;
    const QString title = state == JobState::Failed
                              ? tr("Why it failed")
                              : tr("Its last failure, %1 ago").arg(formatAge(now - failure.time()));
    QString text = u'\n' + tr("%1: %2").arg(title, labelOf(failure.cause)) + u'\n' +
                   wrapped(describe(failure) + u' ' + describeBlame(failure.blame), u"  "_s);

    constexpr qsizetype mostLines = 20;
    const QStringList lines = lastLinesOf(log.tail.value_or(QString()), mostLines);
    const auto isShown = [&](const QString &line) {
        return plainLine(line, limits::logLineBytes).contains(QStringView(failure.logLine).left(100));
    };
    if (!failure.logLine.isEmpty() && std::ranges::none_of(lines, isShown))
        text += tr("\nFrom its output\n") + u"  "_s + plainLine(failure.logLine) + u'\n';
    if (!log.tail)
        return failure.pod.isEmpty()
                   ? text
                   : text + u'\n' + wrapped(tr("Its log cannot be read. %1").arg(log.tail.error().message));
    if (lines.isEmpty())
        return text + tr("\nIts log is empty.\n");
    return text + u'\n' + plainLine(tr("The end of the log of %1").arg(failure.pod)) + u"\n  "_s +
           withControlsEscaped(lines.join(u"\n  ")) + u'\n';
}

QString useAsText(const JobUse *use, JobState state, std::optional<Timestamp> ended)
{
    if (!use)
        return {};
    TextTable table;
    for (const UseLine &line : linesOf(*use))
        table.rows.append({line.name, line.summary});
    QString text =
        titledTable(tr("What it used, in the %1 that were sampled").arg(formatAge(use->watched)), table);
    for (const QString &sentence :
         QStringList{describeLag(*use, state)} + adviceOnRequests(*use, state, ended))
        text += sentence.isEmpty() ? QString() : wrapped(sentence, u"  "_s);
    return text;
}

QString stepsAsText(const QStringList &steps)
{
    QString text = steps.isEmpty() ? QString() : tr("\nWhat to do\n");
    for (const QString &step : steps)
        text += wrapped(step, u"  "_s);
    return text;
}

QString timelineAsText(const JobDetail &detail)
{
    TextTable timeline;
    for (const JobDetail::Moment &moment : detail.timeline)
        timeline.rows.append(
            {moment.at ? formatTime(*moment.at) : unknownMark(), moment.title, moment.detail});
    return titledTable(tr("Timeline"), timeline);
}

} // namespace

QString storyOf(const JobRow &job, const JobDetail &detail, const FailureLog &log, const Analysis &analysis)
{
    const JobRecord &record = *job.record;
    QString text = headingOf({record.qualifiedName(), record.framework->name, labelOf(job.state),
                              describeOwner(job.owner)},
                             analysis) +
                   sizeAsText(job, detail);
    if (job.requests && !job.problem().isEmpty())
        text += wrapped(job.problem());
    if (!detail.nodeWarning.isEmpty())
        text += wrapped(detail.nodeWarning);
    TextTable obstacles;
    for (const Obstacle &one : detail.obstacles)
        obstacles.rows.append({keyOf(one.kind), one.name, one.role});
    return text + waitAsText(job, analysis.at) + titledTable(tr("In its way"), obstacles) +
           outlookAsText(job, detail, analysis.at) + failureAsText(log, job.state, analysis.at) +
           stepsAsText(nextStepsFor(job)) + useAsText(detail.use.get(), job.state, record.stateSince) +
           podsAsText(detail) + timelineAsText(detail);
}

QString storyOf(const PastJob &job, const JobDetail &detail, const FailureLog &log, const Analysis &analysis)
{
    const JobRun &run = job.run;
    const QString origin =
        analysis.failure()
            ? tr("The cluster cannot be read, so this is the last job of that name in history.")
        : analysis.source(run.resource).knows(run.namespaceName)
            ? tr("It no longer exists, so this is from history.")
            : tr("Its kind cannot be read in its namespace, so this is from history.");
    return headingOf({run.namespaceName + u'/' + run.name, frameworkNameOf(run.resource),
                      isFinished(job.state) ? labelOf(job.state) : QString(),
                      describeOwner(run.owner.value_or(QString()))},
                     analysis) +
           wrapped(origin) +
           (job.requests ? wrapped(tr("It asked for %1.").arg(describeRequests(*job.requests))) : QString()) +
           failureAsText(log, job.state, analysis.at) +
           stepsAsText(job.state == JobState::Failed ? QStringList{adviceFor(*job.failure)} : QStringList()) +
           useAsText(job.use.get(), job.state, run.ended) + timelineAsText(detail);
}

} // namespace batchscope
