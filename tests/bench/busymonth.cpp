#include "tests/bench/busymonth.h"

#include "models/analysis/jobcounts.h"
#include "models/history/levels.h"
#include "tests/fixtures/builtcluster.h"
#include "tests/fixtures/testing.h"

#include <QUuid>

namespace batchscope::test {

namespace {

constexpr SchedulerId monthsScheduler{"Kueue"_L1, Gate::Job};
constexpr int monthsQueues = 50;
constexpr int monthsNamespaces = 25;

QString modelOfNode(size_t node)
{
    return std::array{"NVIDIA-H100-80GB-HBM3", "NVIDIA-A100-SXM4-80GB", "NVIDIA-H200", "NVIDIA-L40S"}.at(
        node % 4);
}

ResourceList requestsForGpus(int gpus)
{
    ResourceList requests;
    requests.set(ResourceName::cpu(), Quantity::fromUnits(qint64(12) * gpus));
    requests.set(ResourceName::memory(), Quantity::fromUnits(qint64(gpus) << 36));
    requests.set(ResourceName::nvidiaGpu(), Quantity::fromUnits(gpus));
    return requests;
}

void addEvent(HistoryEntry &entry, const JobRecord &job, const Uid &uid, const char *objects,
              const char *event, bool isTimed = false)
{
    entry.events.push_back(
        {uid,
         objects,
         event,
         0,
         entry.now,
         job.framework->resourceName,
         job.namespaceName,
         job.name,
         "true",
         {},
         isTimed ? std::optional(entry.now - job.created.value_or(entry.now)) : std::nullopt});
}

} // namespace

Uid BusyMonth::uidOf(qint64 job, int part)
{
    return QUuid::createUuidV3({}, QByteArray(QByteArray::number(job) + '/' + QByteArray::number(part)))
        .toByteArray(QUuid::WithoutBraces);
}

QString BusyMonth::nameOf(qint64 job)
{
    return std::array{"llm-finetune-sft-", "eval-suite-nightly-", "diffusion-ablation-"}.at(size_t(job % 3)) +
           QString::fromLatin1(uidOf(job).left(8));
}

BusyMonth::BusyMonth(Timestamp begin) : m_begin(begin)
{
    for (size_t i = 0; i < 2000; ++i) {
        NodeRow node{.uid = uidOf(-1, int(i)),
                     .name = "gke-prod-gpu-pool-" + QString::fromLatin1(uidOf(-2, int(i)).left(13)),
                     .pool = "pool-" + QString::number(i % 8),
                     .ready = true,
                     .cpu = {96, 0},
                     .memory = {1e12, 0}};
        for (int label = 0; label < 25; ++label)
            node.labels.insert("node.example.com/feature-" + QString::number(label), QString::number(i % 4));
        node.labels.insert(
            {{"kubernetes.io/hostname", node.name}, {"nvidia.com/gpu.product", modelOfNode(i)}});
        for (const char *type : {"Ready", "MemoryPressure", "DiskPressure", "PIDPressure"})
            node.conditions.append(
                {type, "False", "kubelet has sufficient resources available", begin - 1s * qint64(i * 977)});
        node.cards = {{{"nvidia.com/gpu", DeviceKind::Whole, 8, 0}}, 8, 0, 8, 0, 8, 0, 8};
        m_nodes.push_back(node);
    }
    for (int i = 0; i < monthsQueues; ++i) {
        QueueRow queue{.uid = uidOf(-3, i),
                       .id = {monthsScheduler, "queue-" + QString::number(i)},
                       .above = {"company"},
                       .pending = 0,
                       .admitted = 0};
        for (const auto &[resource, amount] : requestsForGpus(300))
            queue.quotas.push_back({{.flavor = "gpu",
                                     .resource = resource.text(),
                                     .nominal = amount,
                                     .used = Quantity(),
                                     .borrowed = Quantity()}});
        m_queues.push_back(queue);
    }
}

void BusyMonth::submit(HistoryEntry &entry)
{
    Job job{++m_made, m_random.bounded(monthsQueues), 1 + m_random.bounded(3), 1 << m_random.bounded(3)};
    const int person = job.queue * 6 + m_random.bounded(6);
    JobRecord record{{uidOf(job.number), "team-" + QString::number(job.queue % monthsNamespaces),
                      nameOf(job.number), entry.now},
                     &frameworkNamed(std::array{"Job", "PyTorchJob", "RayJob"}.at(size_t(person % 3)))};
    record.labels =
        u"kueue.x-k8s.io/queue-name=main\nowner=user-%1\nproject=project-%2\napp.kubernetes.io/managed-by=launcher\n"_s
            .arg(person)
            .arg(m_random.bounded(10));
    const int gpus = job.pods * job.gpusPerPod;
    job.row = {.record = std::make_shared<const JobRecord>(record),
               .state = JobState::Queued,
               .queue = "main",
               .admittingQueue = m_queues[size_t(job.queue)].id.name,
               .scheduler = monthsScheduler,
               .managed = true,
               .gpusAsked = gpus,
               .requests = requestsForGpus(gpus),
               .gpusHeld = 0,
               .cardsHeld = 0,
               .owner = "user-" + QString::number(person)};
    job.nextStep = entry.now + 1min * (1 + m_random.bounded(m_random.bounded(2) == 0 ? 3 : 400));
    addEvent(entry, record, record.uid, "jobs", "created");
    if (job.nextStep > entry.now + 5min)
        entry.usage.forecasts.push_back({record.uid,
                                         record.namespaceName,
                                         job.row.admittingQueue,
                                         entry.now,
                                         {entry.now, job.nextStep, job.nextStep + 1h}});
    tell(m_jobs.emplace_back(job), entry);
}

bool BusyMonth::place(Job &job)
{
    for (size_t node = m_random.bounded(2000U), tried = 0; std::ssize(job.nodes) < job.pods && tried < 2000;
         ++tried, node = (node + 1) % 2000) {
        if (m_nodes[node].cards.free >= job.gpusPerPod)
            job.nodes.push_back(node);
    }
    if (std::ssize(job.nodes) < job.pods)
        job.nodes.clear();
    return !job.nodes.empty();
}

void BusyMonth::hold(const Job &job, int sign)
{
    for (const size_t index : job.nodes) {
        NodeRow &node = m_nodes[index];
        const double held = node.cards.held.value_or(0) + sign * job.gpusPerPod;
        node.cards = {{{"nvidia.com/gpu", DeviceKind::Whole, 8, held}}, 8, held, 8, held, 8, held, 8 - held};
        node.cpu.requested = 12 * held;
        node.memory.requested = held * double(qint64(1) << 36);
    }
    QueueRow &queue = m_queues[size_t(job.queue)];
    queue.admitted = queue.admitted.value_or(0) + sign;
    for (QueueQuota &quota : queue.quotas)
        quota.used = quota.used.value_or(Quantity()) +
                     requestsForGpus(job.pods * job.gpusPerPod)[ResourceName(quota.resource)].times(sign);
}

void BusyMonth::finish(Job &job, HistoryEntry &entry)
{
    hold(job, -1);
    const bool fails = m_random.bounded(10) == 0;
    JobRecord record = *job.row.record;
    record.stateSince = entry.now;
    job.row.record = std::make_shared<const JobRecord>(record);
    job.row.state = fails ? JobState::Failed : JobState::Succeeded;
    job.row.gpusHeld = job.row.cardsHeld = 0;
    addEvent(entry, record, record.uid, "jobs", fails ? "failed" : "successful", true);

    const TimeRange life{job.started.value_or(entry.now), entry.now};
    if (fails) {
        job.row.failure = std::make_shared<const Failure>(Failure{.job = record.uid,
                                                                  .resource = record.framework->resourceName,
                                                                  .namespaceName = record.namespaceName,
                                                                  .name = record.name,
                                                                  .labels = record.labels,
                                                                  .cause = FailureCause(m_random.bounded(11)),
                                                                  .reason = "Error",
                                                                  .pod = record.name + "-worker-0",
                                                                  .container = "main",
                                                                  .node = job.row.nodes.first(),
                                                                  .exitCode = 1,
                                                                  .at = entry.now,
                                                                  .attempt = life,
                                                                  .stoppedAllPods = true,
                                                                  .endedJob = true});
        entry.usage.outcomes.failures.push_back({job.row.failure});
    } else if (m_random.bounded(20) == 0) {
        entry.usage.idle.push_back({uidOf(job.number, 1), {life, double(job.gpusPerPod)}});
    }
    JobUse use{.life = {life.from, life.from}};
    for (Timestamp at = life.from; at < life.to; at += 10min) {
        const ResourceUse::Sample sample{m_random.bounded(8.0), 8, 0.5};
        use.add(at, {.gpus = sample, .cpu = sample, .memory = sample}, 10min);
    }
    entry.usage.outcomes.uses.emplace_back(record.uid, std::make_shared<const JobUse>(use));
    for (const QString &node : std::exchange(job.row.nodes, {}))
        entry.usage.outcomes.endings.push_back({node, record.uid, entry.now});
}

bool BusyMonth::advance(Job &job, HistoryEntry &entry)
{
    const std::shared_ptr<const JobRecord> record = job.row.record;
    const auto tellPods = [&](const char *event) {
        for (int pod = 1; pod <= job.pods; ++pod)
            addEvent(entry, *record, uidOf(job.number, pod), "pods", event);
    };
    if (job.row.state == JobState::Queued) {
        if (!place(job))
            return true;
        hold(job, 1);
        job.row.state = JobState::Pending;
        job.row.gpusHeld = job.row.gpusAsked;
        job.row.cardsHeld = job.pods * job.gpusPerPod;
        for (const size_t node : job.nodes)
            job.row.nodes.append(m_nodes[node].name);
        job.started = entry.now;
        job.nextStep = entry.now + 1min;
        addEvent(entry, *record, uidOf(job.number, -1), "workloads", "admitted", true);
        addEvent(entry, *record, record->uid, "jobs", "started", true);
        tellPods("created");
    } else if (job.row.state == JobState::Pending) {
        job.row.state = JobState::Running;
        job.nextStep = entry.now + 1min * (5 + m_random.bounded(800));
        return true;
    } else if (job.row.state == JobState::Running) {
        finish(job, entry);
        job.nextStep = entry.now + 6h;
    } else {
        addEvent(entry, *record, record->uid, "jobs", "deleted");
        tellPods("deleted");
        return false;
    }
    tell(job, entry);
    return true;
}

void BusyMonth::tell(const Job &job, HistoryEntry &entry) const
{
    const JobRecord &record = *job.row.record;
    entry.usage.jobs.push_back({.uid = record.uid,
                                .resource = record.framework->resourceName,
                                .namespaceName = record.namespaceName,
                                .name = record.name,
                                .queue = job.row.admittingQueue,
                                .labels = record.labels,
                                .created = record.created,
                                .started = job.started,
                                .ended = record.stateSince,
                                .failed = job.row.state == JobState::Failed,
                                .scheduler = "Kueue",
                                .owner = job.row.owner,
                                .succeeded = job.row.state == JobState::Succeeded});
    for (int pod = 0; const size_t node : job.nodes)
        entry.usage.holds.push_back({uidOf(job.number, ++pod), record.uid, record.namespaceName,
                                     record.labels + "role=worker\n", double(job.gpusPerPod),
                                     job.started.value_or(entry.now), record.stateSince, false,
                                     m_nodes[node].name, modelOfNode(node), "gpu", job.row.owner});
}

Analysis BusyMonth::analysisAt(Timestamp now) const
{
    std::vector<JobRow> jobs;
    std::vector<QueueRow> queues = m_queues;
    jobs.reserve(m_jobs.size());
    for (const Job &job : m_jobs) {
        JobRow &row = jobs.emplace_back(job.row);
        QueueRow &queue = queues[size_t(job.queue)];
        if (isFinished(row.state))
            continue;
        QueuePlace &member =
            row.place.emplace(QueuePlace{.scheduler = monthsScheduler,
                                         .queue = queue.id.name,
                                         .since = job.started ? job.started : row.record->created});
        if (row.state == JobState::Queued) {
            const QueueQuota &gpus = queue.quotas.back();
            member.role = QueueMember::Role::Waits;
            member.position = queue.pending = queue.pending.value_or(0) + 1;
            row.waiting = std::make_shared<const Waiting>(
                Waiting{.since = row.record->created,
                        .reasons = {{.cause = Cause::QuotaShort,
                                     .subject = queue.id.name,
                                     .place = "gpu",
                                     .resource = ResourceName::nvidiaGpu(),
                                     .asked = Quantity::fromUnits(row.gpusAsked.value_or(0)),
                                     .available =
                                         gpus.nominal.value_or(Quantity()) - gpus.used.value_or(Quantity())}},
                        .quote = {.text = "couldn't assign flavors to pod set main: insufficient unused "
                                          "quota for nvidia.com/gpu in flavor gpu"},
                        .queue = queue.id,
                        .position = member.position});
        } else if (row.state == JobState::Pending) {
            row.waiting = std::make_shared<const Waiting>(
                Waiting{.stage = Stage::Startup,
                        .since = job.started,
                        .reasons = {{.cause = Cause::Initializing,
                                     .subject = row.record->name + "-worker-0",
                                     .place = row.nodes.first()}}});
        }
    }
    Analysis analysis{{.at = now}};
    analysis.frameworks.coverage = Coverage::All;
    analysis.jobs = {Coverage::All, std::move(jobs)};
    analysis.nodes = {Coverage::All, m_nodes};
    analysis.queues = {Coverage::All, std::move(queues)};
    return analysis;
}

void BusyMonth::observeLoad(const Analysis &analysis, HistoryEntry &entry)
{
    // A sample of half an hour fills the same rows as the recorder's shorter ones do, in a fraction of the
    // time.
    constexpr Duration length = 30min;
    if (floorTo(entry.now, length) != entry.now)
        return;
    const TimeRange span{entry.now - length, entry.now};
    std::vector<NodeRow> nodes = m_nodes;
    for (NodeRow &node : nodes) {
        node.cpu.used = m_random.bounded(96.0);
        node.memory.used = m_random.bounded(1e12);
        node.gpuUtilization = m_random.bounded(100.0);
    }
    entry.observations = observeNodes(nodes, span);
    std::ranges::move(observePools(nodes, span), std::back_inserter(entry.observations));
    for (const auto &[key, count] : countJobs(analysis.jobs.rows))
        entry.observations.push_back({metric::jobs,
                                      {{"resource", key.resource},
                                       {"job_namespace", key.namespaceName},
                                       {"managed", key.managed},
                                       {"state", key.what}},
                                      Observation::Kind::Level,
                                      double(count),
                                      span});
}

HistoryEntry BusyMonth::recordAt(Timestamp now)
{
    HistoryEntry entry{now, now};
    m_jobs.remove_if([&](Job &job) { return job.nextStep <= now && !advance(job, entry); });
    while (m_made < 10'000 * (now - m_begin) / 24h)
        submit(entry);

    const Analysis analysis = analysisAt(now);
    observeLoad(analysis, entry);
    entry.moments = m_moments.take(analysis, now, now > m_begin);
    std::map<QString, GpuSplit> splits{{CapacitySpan::severalModels, {}}};
    for (size_t node = 0; node < m_nodes.size(); ++node)
        splits[modelOfNode(node)] +=
            {m_nodes[node].cards.held.value_or(0), m_nodes[node].cards.free.value_or(0)};
    for (const JobRow &job : analysis.jobs.rows)
        splits[CapacitySpan::severalModels].waiting +=
            job.state == JobState::Queued ? double(job.gpusAsked.value_or(0)) : 0;
    entry.usage.capacity = m_capacity.take(splits, {now - 1min, now});
    for (const QString what : {RecordedSpan::objects, RecordedSpan::detail, RecordedSpan::gpuUse})
        entry.usage.spans.push_back({what, 1, {m_begin, now}});
    return entry;
}

} // namespace batchscope::test
