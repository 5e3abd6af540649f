#include "models/simulation/submission.h"

#include "models/cluster/jobrules.h"

#include <QJsonDocument>
#include <QRegularExpression>

#include <span>

namespace batchscope {

namespace {

void addPodTemplates(std::vector<JsonValue> &pods, const JsonValue &value)
{
    if (!value["spec"]["containers"].items().empty()) {
        pods.push_back(value);
        return;
    }
    for (const JsonValue &part : value.isObject() ? value.members() : value.items())
        addPodTemplates(pods, part);
}

/// Why the API server would refuse the job, or why it has nothing to simulate. Empty if the job can be used.
QString flawIn(const Demand &demand)
{
    if (podCountOf(demand) == 0)
        return tr("it asks for no pods");
    for (const PodSet &pods : demand) {
        for (const auto &[resource, amount] : pods.requests) {
            if (resource.isDevice() && amount != Quantity::fromUnits(amount.units()))
                return tr("its request of %1 is no whole number").arg(resource.text());
        }
    }
    return {};
}

bool requestsNothing(const PodSet &pods)
{
    return !pods.wishes && pods.requests == ResourceList();
}

/// A phrase on what chooses the pod's node in place of a modelled scheduler. Empty if nothing does.
QString bypassOf(const JsonValue &podSpec, bool hasGang)
{
    if (const QString node = podSpec["nodeName"].string(); !node.isEmpty())
        return tr("name the node %1 themselves").arg(node);
    for (const JsonValue &gate : podSpec["schedulingGates"].items()) {
        if (!gate["name"].text().starts_with("kueue.x-k8s.io/"))
            return tr("wait for the scheduling gate %1").arg(gate["name"].string());
    }
    const QString scheduler = podSpec["schedulerName"].string();
    return hasGang || scheduler.isEmpty() || scheduler == u"default-scheduler"
               ? QString()
               : tr("name the scheduler %1").arg(scheduler);
}

/// Creates the objects of one manifest.
class Submitter
{
public:
    Submitter(ChangedCluster &cluster, const WhatIfInput &input, Timestamp now)
        : m_cluster(cluster),
          m_snapshot(cluster.snapshot),
          m_rules(cluster.rules),
          m_decoder(*m_snapshot.catalogue, input.markReaders),
          m_now(now)
    {
    }

    /// Adds the object to the snapshot as a job. An error's message is a clause about the object.
    Result<void> create(const QJsonObject &object, const Framework &kind, const QString &namespaceName);
    /// Gives each new job its entries in queues. Call it once all objects exist, since a job's size may come
    /// from any of them.
    Result<void> enqueueAll();

private:
    struct Created {
        std::shared_ptr<const JobRecord> record;
        QByteArray json;
    };

    JobRecord decode(const JsonValue &object, const Framework &kind);
    /// Adds the pod to a pod group that the manifest has already begun. Returns false if the pod is the first
    /// of its group, or belongs to none.
    bool joinPodGroup(const JobRecord &pod);
    Result<void> enqueue(const Created &created, const Job &job, std::vector<QueueEntry> &entries);
    void noteWhatIsNotPlayed(const Submission &submission, std::span<const QueueEntry> entries);

    ChangedCluster &m_cluster;
    Snapshot &m_snapshot;
    const SubmissionRules &m_rules;
    Decoder m_decoder;
    JsonParser m_parser;
    Timestamp m_now;
    std::vector<Created> m_created;
    QHash<const Framework *, QSet<QString>> m_names;
    QSet<Uid> m_podGroups;
};

JobRecord Submitter::decode(const JsonValue &object, const Framework &kind)
{
    JobRecord job = m_decoder.job(object, kind);
    if (kind.isMadeOfPods()) {
        job.size = m_decoder.shared(JobSize::of({podSetOf(object, 1)}), false);
        if (const std::shared_ptr<const PodQueueing> queueing = m_decoder.pod(object).rare->queueing;
            queueing && !queueing->group.isEmpty()) {
            job.name = queueing->group;
            m_podGroups.insert(job.uid);
        }
    }
    return job;
}

bool Submitter::joinPodGroup(const JobRecord &pod)
{
    const auto isItsGroup = [&](const Created &one) {
        return m_podGroups.contains(one.record->uid) && one.record->qualifiedName() == pod.qualifiedName();
    };
    const auto group =
        m_podGroups.contains(pod.uid) ? std::ranges::find_if(m_created, isItsGroup) : m_created.end();
    if (group == m_created.end())
        return false;
    JobRecord larger = *group->record;
    Demand demand = larger.size->demand;
    demand.push_back(pod.size->demand.front());
    larger.size = JobSize::of(std::move(demand));
    group->record = std::make_shared<const JobRecord>(std::move(larger));
    m_snapshot.jobs[pod.framework->index].put(group->record);
    return true;
}

Result<void> Submitter::create(const QJsonObject &object, const Framework &kind, const QString &namespaceName)
{
    if (m_snapshot.installed[kind.index] == false)
        return fail(tr("the cluster does not have that kind"));
    const qsizetype number = std::ssize(m_cluster.cast.newJobs) + 1;
    QJsonObject metadata = object.value(u"metadata").toObject();
    if (const QString prefix = metadata.value(u"generateName").toString();
        !metadata.contains(u"name") && !prefix.isEmpty())
        metadata.insert(u"name", tr("%1new%2").arg(prefix).arg(number));
    if (metadata.value(u"name").toString().isEmpty())
        return fail(metadata.contains(u"name") ? tr("its name is empty, or is not text")
                                               : tr("it has no name"));
    static const QRegularExpression validName(u"^[a-z0-9]([-a-z0-9.]*[a-z0-9])?\\z"_s);
    if (!validName.match(metadata.value(u"name").toString()).hasMatch())
        return fail(tr("a name has only lower-case letters, digits, hyphens and dots, and begins and ends "
                       "with a letter or a digit"));
    // A manifest that was saved from a cluster has these, and the new job would not.
    metadata.remove(u"ownerReferences");
    metadata.insert(u"namespace", namespaceName);
    metadata.insert(u"uid", u"what-if-%1"_s.arg(number, 6, 10, QChar(u'0')));
    QJsonObject fresh = m_rules.appliedTo(object, namespaceName);
    fresh.remove(u"status");
    fresh.insert(u"metadata", metadata);

    const QByteArray json = QJsonDocument(fresh).toJson(QJsonDocument::Compact);
    const Result<JsonValue> parsed = m_parser.parse(viewOf(json));
    if (!parsed)
        return fail(parsed.error());
    JobRecord job = decode(*parsed, kind);
    if (!job.problem.isEmpty())
        return fail(job.problem);
    if (joinPodGroup(job))
        return {};

    if (!m_names.contains(&kind)) {
        for (const auto &known : m_snapshot.jobs[kind.index].records())
            m_names[&kind].insert(known->qualifiedName());
    }
    if (m_names[&kind].contains(job.qualifiedName()))
        return fail(tr("a job of that name exists already"));
    m_names[&kind].insert(job.qualifiedName());
    job.created = m_now + 1s + 1ms * number;
    m_cluster.cast.newJobs.push_back(job.uid);
    m_snapshot.jobs[kind.index].put(
        m_created.emplace_back(Created{std::make_shared<const JobRecord>(std::move(job)), json}).record);
    return {};
}

Result<void> Submitter::enqueue(const Created &created, const Job &job, std::vector<QueueEntry> &entries)
{
    const JobRecord &record = *created.record;
    // Prefer the object's own demand, whose claims are unresolved, since a scheduler looks up claims itself.
    const Demand &demand = record.size->demand.empty() ? job.size->demand : record.size->demand;
    if (demand.empty())
        return fail(record.runtimeUse ? tr("its runtime %1 was not found").arg(record.runtime)
                                      : tr("it has no pod template"));
    if (const QString flaw = flawIn(demand); !flaw.isEmpty())
        return fail(flaw);
    const JsonValue object = m_parser.parse(viewOf(created.json)).value_or(JsonValue());
    std::vector<JsonValue> pods;
    addPodTemplates(pods, object);
    QString priorityClass;
    for (const JsonValue &pod : pods | std::views::reverse)
        priorityClass = pod["spec"]["priorityClassName"].exists() ? pod["spec"]["priorityClassName"].string()
                                                                  : priorityClass;
    if (!priorityClass.isEmpty() && m_rules.priorityClasses &&
        !m_snapshot.priorityClasses.totals().find(priorityClass))
        return fail(tr("there is no PriorityClass %1").arg(priorityClass));

    const std::ptrdiff_t earlier = std::ssize(entries);
    const Submission submission{
        record, object,        demand,
        pods,   priorityClass, m_rules.jobPriorities ? &m_rules.jobPriorities->totals() : nullptr};
    for (const SchedulerState &scheduler : m_snapshot.schedulers) {
        if (m_snapshot.source(scheduler.info.entrySource).state == SourceState::Absent)
            continue;
        Result<std::vector<QueueEntry>> given = scheduler.rules->entriesFor(submission, m_snapshot);
        if (!given)
            return fail(given.error());
        for (QueueEntry &entry : *given) {
            static_cast<Identity &>(entry) = {record.uid + '-' +
                                                  QByteArray::number(qsizetype(entries.size())),
                                              record.namespaceName, record.name, record.created};
            entry.owners = {record.uid};
            entry.queuedAt = entry.orderedAt = record.created;
            entries.push_back(std::move(entry));
        }
    }
    const auto own = std::span(entries).subspan(size_t(earlier));
    noteWhatIsNotPlayed(submission, own);
    if (own.empty())
        m_cluster.cast.priorities.insert(
            record.uid, priorityOf({.priorityClass = priorityClass}, m_snapshot).value_or(0));
    return {};
}

void Submitter::noteWhatIsNotPlayed(const Submission &submission, std::span<const QueueEntry> entries)
{
    const JobRecord &record = submission.job;
    const auto hasEntryAt = [&](Gate gate) {
        return std::ranges::any_of(entries,
                                   [gate](const QueueEntry &one) { return one.scheduler.gate == gate; });
    };
    QStringList sentences;
    if (record.ownState == JobState::Suspended && !hasEntryAt(Gate::Job))
        sentences.append(tr("%1 is suspended, and no queue would resume it.").arg(record.qualifiedName()));
    if (std::ranges::all_of(submission.demand, requestsNothing))
        sentences.append(
            tr("%1 requests no resources, so it fits anywhere. Check how its containers' resources "
               "are spelled.")
                .arg(record.qualifiedName()));
    for (const JsonValue &pod : submission.pods) {
        if (const QString bypass = bypassOf(pod["spec"], hasEntryAt(Gate::Pods)); !bypass.isEmpty()) {
            sentences.append(
                tr("The pods of %1 %2, which is not modelled.").arg(record.qualifiedName(), bypass));
            m_cluster.cast.bypassingJobs.insert(record.uid);
        }
    }
    for (const QString &sentence : std::as_const(sentences))
        m_cluster.assumptions.append(plainLine(sentence));
}

Result<void> Submitter::enqueueAll()
{
    std::vector<QueueEntry> entries;
    {
        const JobIndex jobs(m_snapshot);
        for (const Created &created : m_created) {
            const JobRecord &record = *created.record;
            const Job *job = jobs.ownerOf(record.uid);
            const Result<void> queued = job ? enqueue(created, *job, entries)
                                            : fail(tr("that kind is a job only with the label of a queue"));
            if (!queued)
                return fail(u"%1 %2: %3"_s.arg(record.framework->name, record.name, queued.error().message));
        }
    }
    for (QueueEntry &entry : entries) {
        SchedulerState &scheduler = *std::ranges::find(m_snapshot.schedulers, entry.scheduler,
                                                       [](const SchedulerState &one) { return one.info.id; });
        scheduler.entries.put(std::make_shared<const QueueEntry>(std::move(entry)));
    }
    return {};
}

void adoptPriorityClasses(Snapshot &snapshot, const NamedTable<PriorityClassRecord> &classes)
{
    snapshot.priorityClasses = classes;
    std::erase_if(snapshot.sources, [](const Source &one) { return one.name == sources::priorityClasses; });
    snapshot.sources.push_back(
        {.name = sources::priorityClasses, .state = SourceState::Ok, .coverage = Coverage::All});
}

} // namespace

Result<void> submit(ChangedCluster &cluster, const SubmitJobs &change, const WhatIfInput &input,
                    Timestamp now)
{
    const auto refusal = [&](const QString &clause) {
        return fail(tr("The manifest %1 cannot be used: %2.").arg(change.file, plainLine(clause)));
    };
    std::vector<QJsonObject> objects = change.objects;
    std::erase_if(objects, [&](const QJsonObject &one) { return cluster.rules.addIfClass(one); });
    if (cluster.rules.priorityClasses)
        adoptPriorityClasses(cluster.snapshot, *cluster.rules.priorityClasses);
    Submitter submitter(cluster, input, now);
    QStringList otherKinds;
    for (const QJsonObject &object : objects) {
        const QString kindName = object.value(u"kind").toString();
        const Framework *kind = cluster.snapshot.catalogue->findKind(
            object.value(u"apiVersion").toString().toStdString(), kindName.toStdString());
        if (!kind && kindName == u"Pod")
            kind = cluster.snapshot.catalogue->podFramework();
        if (!kind) {
            otherKinds.append(kindName);
            continue;
        }
        const QJsonValue metadata = object.value(u"metadata");
        if (const Result<void> created =
                submitter.create(object, *kind, change.namespaceOf(object, input.rules.defaultNamespace));
            !created)
            return refusal(u"%1 %2"_s.arg(kindName, metadata[u"name"].toString()).trimmed() + u": "_s +
                           created.error().message);
    }
    const bool hasJobs = otherKinds.size() < std::ssize(objects);
    otherKinds.removeDuplicates();
    if (!hasJobs)
        return refusal(tr("it has no job of a kind that Batchscope knows, but only %1")
                           .arg(otherKinds.isEmpty() ? tr("priority classes") : shortList(otherKinds)));
    if (const Result<void> queued = submitter.enqueueAll(); !queued)
        return refusal(queued.error().message);

    if (!otherKinds.isEmpty())
        cluster.assumptions.append(plainLine(tr("These kinds in %1 are no jobs, and are left out: %2.")
                                                 .arg(change.file, shortList(otherKinds))));
    if (!input.rules.unread.isEmpty())
        cluster.assumptions.append(
            tr("These cannot be read, and could change what a new job asks for or its priority: %1.")
                .arg(input.rules.unread.join(u", ")));
    cluster.assumptions.append(tr("New jobs are taken as they are written. The API server, its webhooks and "
                                  "ResourceQuotas could change or refuse them."));
    return {};
}

} // namespace batchscope
