#include "app/commands/console.h"
#include "app/commands/reading.h"
#include "app/commands/whatifanswer.h"
#include "models/support/platform/posix.h"

namespace batchscope {

namespace {

/// A change as it was typed. If it concerns a job, `job` has the name, and `withJobsFound` later fills the
/// job into `change`.
struct TypedChange {
    WhatIfChange change;
    std::optional<JobName> job;
};

QList<QCommandLineOption> changeOptions()
{
    return {{u"finish"_s, tr("That job ends now."), u"JOB"_s},
            {u"submit"_s, tr("The jobs in that manifest are created now."), u"FILE"_s},
            {u"quota"_s, tr("That nominal quota changes."), u"QUEUE:FLAVOR:RESOURCE=QUANTITY"_s},
            {u"priority"_s, tr("That job's priority changes."), u"JOB=NUMBER"_s},
            {u"drain"_s, tr("That node is cordoned and emptied."), u"NODE"_s},
            {u"add-nodes"_s, tr("That many empty copies of the node join."), u"COUNT:NODE"_s}};
}

/// Parses the value of one option. For --submit, it only notes the file's name, which `readManifests` reads
/// later.
Result<TypedChange> parseChange(const QString &option, const QString &value, const Invocation &invocation)
{
    const auto plain = [](const auto &change) { return TypedChange{change}; };
    if (option == u"quota")
        return SetQuota::parse(value).map(plain);
    if (option == u"add-nodes")
        return AddNodes::parse(value).map(plain);
    if (option == u"drain")
        return plain(DrainNode{value});
    if (option == u"submit")
        return plain(SubmitJobs{value});
    if (option == u"finish")
        return jobNameIn(value, invocation).map([](const JobName &job) {
            return TypedChange{FinishJob(), job};
        });
    bool isNumber = false;
    const int priority = value.section(u'=', 1).toInt(&isNumber);
    if (!isNumber)
        return fail(
            tr("A priority is written JOB=NUMBER, with a whole number of 32 bits, not \"%1\".").arg(value));
    return jobNameIn(value.section(u'=', 0, 0), invocation).map([priority](const JobName &job) {
        return TypedChange{SetPriority{.priority = priority}, job};
    });
}

/// Returns the changes in the order in which they were typed.
Result<std::vector<TypedChange>> parseChanges(const Invocation &invocation)
{
    QHash<QString, QStringList> values;
    for (const QCommandLineOption &option : changeOptions())
        values.insert(option.names().first(), invocation.parser.values(option));
    std::vector<TypedChange> changes;
    for (const QString &option : invocation.parser.optionNames()) {
        if (values.value(option).isEmpty())
            continue;
        Result<TypedChange> change = parseChange(option, values[option].takeFirst(), invocation);
        if (!change)
            return fail(change.error());
        changes.push_back(*std::move(change));
    }
    return changes;
}

Result<void> readManifests(std::vector<TypedChange> &changes, const Invocation &invocation)
{
    for (TypedChange &typed : changes) {
        auto *submit = std::get_if<SubmitJobs>(&typed.change);
        if (!submit)
            continue;
        Result<SubmitJobs> read = SubmitJobs::read(pathOrStandardInput(submit->file));
        if (!read)
            return fail(read.error());
        submit->objects = std::move(read->objects);
        submit->namespaceName = invocation.namespaces.size() == 1 ? invocation.namespaces.first() : QString();
    }
    return {};
}

QStringList namespacesOf(const std::vector<TypedChange> &changes)
{
    QStringList namespaces;
    for (const TypedChange &typed : changes) {
        namespaces.append(typed.job ? typed.job->namespaceName : QString());
        if (const auto *submit = std::get_if<SubmitJobs>(&typed.change)) {
            for (const QJsonObject &object : submit->objects)
                namespaces.append(submit->namespaceOf(object, {}));
        }
    }
    namespaces.removeDuplicates();
    namespaces.removeAll(QString());
    return namespaces;
}

Result<WhatIfChanges> withJobsFound(const std::vector<TypedChange> &typedChanges, const Analysis &analysis)
{
    WhatIfChanges changes;
    for (const TypedChange &typed : typedChanges) {
        WhatIfChange &change = changes.emplace_back(typed.change);
        if (!typed.job)
            continue;
        const Result<const JobRow *> job = findJob(analysis, *typed.job);
        if (!job)
            return fail(job.error());
        auto *finish = std::get_if<FinishJob>(&change);
        (finish ? finish->job : std::get<SetPriority>(change).job) = NamedJob::of(*(*job)->record);
    }
    return changes;
}

ExitStatus runWhatIf(const Invocation &invocation, const Workspace &workspace)
{
    const Result<OutputFormat> format = outputFormatOf(invocation);
    Result<std::vector<TypedChange>> typed = format ? parseChanges(invocation) : fail(format.error());
    if (!typed)
        return wrongUsage(typed.error().message);
    const Result<std::vector<KnownContext>> contexts =
        readManifests(*typed, invocation).and_then([&] { return chooseContexts(invocation, workspace); });
    if (!contexts)
        return failure(contexts.error().message);

    const ClusterReading reading(*contexts, invocation, workspace,
                                 {.alsoInNamespaces = namespacesOf(*typed)});
    const Analysis &analysis = *reading.analyses().front();
    warnOfTrouble(analysis);
    if (analysis.failure())
        return ExitStatus::Failed;
    const Result<WhatIfChanges> changes = withJobsFound(*typed, analysis);
    if (!changes)
        return failure(changes.error().message);
    const Result<WhatIfOutcome> outcome =
        awaitAnswer(reading.monitorOf(analysis.context.name)->playWhatIf(*changes), invocation)
            .value_or(fail(timedOut(invocation, tr("the simulation"))));
    if (!outcome)
        return failure(outcome.error().message);
    const QByteArray answer = *format == OutputFormat::Json
                                  ? whatIfAsJson(*outcome, analysis.context)
                                  : whatIfAsText(*outcome, *changes, analysis.context).toUtf8();
    return std::max(exitStatusOf(reading.analyses(), invocation), printResult(answer));
}

} // namespace

Command whatIfCommand()
{
    return {.name = u"whatif"_s,
            .usage = tr("whatif CHANGE... [-o table|json]"),
            .summary = tr("Say who would start, be preempted or be displaced after some changes.\nEach "
                          "change may repeat. Nothing in the cluster is changed."),
            .options = changeOptions() << outputOption(),
            .run = runWhatIf};
}

} // namespace batchscope
