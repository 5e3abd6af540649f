#include "models/jobs/followedjobs.h"

#include "models/jobs/podjobs.h"

namespace batchscope {

namespace {

std::vector<Kinship::Object> objectsTouchedBy(const Touches &touches, const Snapshot &snapshot)
{
    std::vector<Kinship::Object> objects;
    const auto add = [&objects](const auto &record) { objects.emplace_back(&record); };
    forEachVersion(touches.jobs, add);
    forEachVersion(touches.pods, add);
    forEachVersion(touches.entries, add);
    forEachVersion(touches.claims, add);
    // A node's change concerns its pods, since the node decides what part of a card they hold and whether
    // they are stranded.
    forEachVersion(touches.nodes, [&](const NodeRecord &node) {
        std::ranges::copy(snapshot.pods.totals().on(node.name).residents, std::back_inserter(objects));
    });
    return objects;
}

/// Adds the UIDs under which the index may have filed a job that is made of the object.
void addUidsOf(const Kinship::Object &object, QList<Uid> &uids)
{
    if (const auto *job = std::get_if<const JobRecord *>(&object))
        uids.append((*job)->uid);
    if (const auto *pod = std::get_if<const PodRecord *>(&object); pod && (*pod)->mayBeJob())
        uids << (*pod)->uid << podJobUidOf(**pod);
}

} // namespace

FollowedJobs::Circumstances FollowedJobs::Circumstances::of(const Snapshot &snapshot)
{
    // These sources come and go by themselves, and their state affects no job.
    static const QStringList unrelated{sources::history,       sources::scraping,        sources::prometheus,
                                       sources::nodeMetrics,   sources::nodeExporter,    sources::gpus,
                                       sources::customMetrics, sources::externalMetrics, sources::services,
                                       sources::logs,          sources::events};
    Circumstances now;
    for (const Source &source : snapshot.sources) {
        if (!unrelated.contains(source.name))
            now.sources.push_back({.name = source.name,
                                   .state = source.state,
                                   .coverage = source.coverage,
                                   .namespaces = source.namespaces,
                                   .lacksObjects = source.lacksObjects});
    }
    for (const SchedulerState &scheduler : snapshot.schedulers)
        now.configurations.emplace_back(scheduler.quotaRules, scheduler.integrations);
    return now;
}

const JobIndex &FollowedJobs::index()
{
    Touches touches = Touches::takeFrom(m_snapshot);
    const Circumstances before = std::exchange(m_circumstances, Circumstances::of(m_snapshot));
    if (!m_index || touches.isEverything || before != m_circumstances) {
        startOver();
    } else if (!touches.isEmpty()) {
        if (m_kinship)
            m_kinship->note(touches);
        std::vector<Kinship::Object> objects = objectsTouchedBy(touches, m_snapshot);
        const std::vector<std::shared_ptr<const PodRecord>> departures = takeDepartures();
        for (const auto &pod : departures)
            objects.emplace_back(pod.get());
        renewAround(objects);
        m_news.touches.append(std::move(touches));
    }
    return *m_index;
}

void FollowedJobs::startOver()
{
    m_news = {.touches = {.isEverything = true}};
    m_kinship.reset();
    m_index.reset();
    m_index = std::make_unique<JobIndex>(m_snapshot);
    m_departed = m_snapshot.pods.totals().departed;
}

std::vector<std::shared_ptr<const PodRecord>> FollowedJobs::takeDepartures()
{
    const std::deque<std::shared_ptr<const PodRecord>> &remembered = m_snapshot.pods.totals().departed;
    std::vector<std::shared_ptr<const PodRecord>> pods;
    for (; !m_departed.empty() && (remembered.empty() || m_departed.front() != remembered.front());
         m_departed.pop_front())
        pods.push_back(m_departed.front());
    const size_t forgotten = pods.size();
    while (m_departed.size() < remembered.size())
        pods.push_back(m_departed.emplace_back(remembered[m_departed.size()]));
    for (size_t i = 0; m_kinship && i < pods.size(); ++i)
        m_kinship->noteDeparted(*pods[i], i < forgotten ? -1 : +1);
    return pods;
}

const Kinship &FollowedJobs::kinship()
{
    if (!m_kinship)
        m_kinship = std::make_unique<Kinship>(m_snapshot);
    return *m_kinship;
}

void FollowedJobs::renewAround(const std::vector<Kinship::Object> &objects)
{
    if (objects.empty())
        return;
    const JobObjects kin = kinship().around(objects);
    QList<Uid> uids;
    for (const Kinship::Object &object : objects)
        addUidsOf(object, uids);
    for (const auto &job : kin.jobs)
        addUidsOf(job.get(), uids);
    for (const PodRecord *pod : kin.pods)
        addUidsOf(pod, uids);

    std::vector<std::shared_ptr<const Job>> outdated = m_index->remove(uids);
    const std::vector<const Job *> fresh = m_index->add(kin);
    if (m_news.touches.isEverything)
        return;
    for (std::shared_ptr<const Job> &job : outdated) {
        // A job that came and went between two calls of `takeNews` is not reported at all.
        if (!m_news.fresh.remove(job.get()))
            m_news.outdated.push_back(std::move(job));
    }
    for (const Job *job : fresh)
        m_news.fresh.insert(job);
    for (const QueueEntry *entry : kin.entries)
        m_news.entries.insert(entry);
}

std::shared_ptr<const JobIndex> FollowedJobs::indexWith(RecentlyDeleted deleted)
{
    const JobIndex &present = index();
    std::vector<Kinship::Object> objects;
    for (const auto &job : std::as_const(deleted.jobs))
        objects.emplace_back(job.get());
    for (const auto &pod : std::as_const(deleted.pods))
        objects.emplace_back(pod.get());
    const JobObjects kin = objects.empty() ? JobObjects() : kinship().around(objects);
    return std::make_shared<const JobIndex>(present, kin, std::move(deleted));
}

void FollowedJobs::reconsiderRestarts()
{
    index();
    std::vector<Kinship::Object> restarted;
    for (const PodRecord *pod : m_snapshot.pods.totals().troubled) {
        if (pod->phase != PodPhase::Ended && !m_news.touches.isEverything)
            restarted.emplace_back(pod);
    }
    renewAround(restarted);
}

JobNews FollowedJobs::takeNews()
{
    index();
    return std::exchange(m_news, {});
}

} // namespace batchscope
