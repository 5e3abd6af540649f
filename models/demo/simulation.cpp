#include "models/demo/simulation.h"

#include "models/support/text.h"

namespace batchscope::demo {
namespace {

constexpr Duration stepLength = 2s;
constexpr Duration livedBeforeStart = 3h;
constexpr Duration keptAfterEnd = 9min;
constexpr double failureRate = 0.14;
constexpr double pauseRate = 0.015;

void occupy(Node &node, const Job &job, int sign)
{
    node.freeCores -= sign * job.habit->coresPerPod;
    node.freeGpus -= sign * job.habit->gpusPerPod;
    node.busyCores += sign * job.habit->coresPerPod * job.effort;
}

} // namespace

QString nodeNameOf(const Profile &profile, const Pool &pool, int index)
{
    return u"gke-%1-%2-pool-7c1e9f3a-%3"_s.arg(profile.name.section(u'-', 1), pool.name)
        .arg(index, 2, 10, QChar(u'0'));
}

Simulation::Simulation(const Profile &profile, Timestamp now)
    : m_profile(profile),
      m_quotas(profile.gpuQuotas()),
      m_random(profile.seed),
      m_now(now - livedBeforeStart),
      m_nextArrival(m_now)
{
    for (const Pool &pool : profile.pools) {
        for (int i = 0; i < pool.nodes; ++i) {
            const bool unlucky = i == pool.unluckyNode();
            m_nodes.push_back({nodeNameOf(profile, pool, i), &pool, !unlucky || pool.nodes <= 50,
                               unlucky && pool.nodes <= 50, pool.cores, pool.gpus});
        }
    }
    if (profile.hasStuckJobs) {
        m_nodes.front().freeGpus -= m_nodes.front().notebookGpus = 4;
        m_nodes.at(5).ailment = Ailment::WornMemory;
        m_nodes.at(12).ailment = Ailment::Heat;
        m_nodes.at(66).ailment = Ailment::FailsJobs;
        std::ranges::find(m_nodes, true, &Node::cordoned)->ailment = Ailment::FallenGpu;
    }
    catchUpTo(now);
}

void Simulation::catchUpTo(Timestamp now)
{
    advanceTo(now);
    m_jobs.remove_if([](const Job &job) { return job.phase == Phase::Deleted; });
}

void Simulation::advanceTo(Timestamp now)
{
    // After a long sleep, the story goes on from a little before now.
    if (now - m_now > livedBeforeStart)
        m_nextArrival = m_now = now - livedBeforeStart;
    while (m_now + stepLength <= now)
        step();
}

void Simulation::step()
{
    m_now += stepLength;
    while (m_nextArrival <= m_now) {
        submit();
        m_nextArrival +=
            std::chrono::duration_cast<Duration>(m_profile.betweenArrivals * m_random.bounded(2.0));
    }
    for (Job &job : m_jobs) {
        if (job.phaseEnds <= m_now)
            progress(job);
    }
}

void Simulation::submit()
{
    int ticket = 0;
    for (const Habit &habit : m_profile.habits)
        ticket += habit.weight;
    ticket = m_random.bounded(ticket);
    const Habit &habit =
        *std::ranges::find_if(m_profile.habits, [&](const Habit &one) { return (ticket -= one.weight) < 0; });

    Job job{.habit = &habit,
            .name = u"%1-%2"_s.arg(habit.names[m_random.bounded(int(habit.names.size()))]).arg(++m_submitted),
            .pods = 1 + m_random.bounded(habit.mostPods),
            .queued =
                m_random.generateDouble() < habit.queuedShare && !m_profile.enabledIntegrations.isEmpty(),
            .effort = 0.2 + m_random.bounded(0.85),
            .created = m_now};
    constexpr int stuckEvery = 97;
    job.isStuck = habit.gpusPerPod > 0 && m_submitted % stuckEvery == 5;
    // Jobs without GPUs tend to ask for too few cores.
    job.effort = job.isStuck ? 0.02 : habit.gpusPerPod > 0 ? job.effort * 0.85 : job.effort * 1.35;
    const bool paused = m_random.generateDouble() < pauseRate;
    enter(job, paused ? Phase::Paused : Phase::Waiting, paused ? Duration(30min) : 4s);
    m_jobs.push_back(job);
}

void Simulation::progress(Job &job)
{
    switch (job.phase) {
    case Phase::Paused:
        enter(job, Phase::Waiting, 4s);
        break;
    case Phase::Waiting:
        tryToStart(job);
        break;
    case Phase::Starting:
        enter(job, Phase::Running, job.isStuck ? Duration(70min) : job.habit->typicalRun);
        break;
    case Phase::Running:
        release(job);
        enter(job, m_random.generateDouble() < failureRate ? Phase::Failed : Phase::Succeeded, keptAfterEnd);
        break;
    case Phase::Succeeded:
    case Phase::Failed:
        enter(job, Phase::Deleted, 0s);
        break;
    case Phase::Deleted:
        break;
    }
}

/// Kueue's queues share one tree of cohorts, and lend each other all that they do not use.
bool Simulation::hasQuotaFor(const Job &job) const
{
    const bool isVolcano = job.habit->kind == Kind::VolcanoJob;
    if (job.holdsQuota() || (!job.queued && !isVolcano))
        return true;
    int left = 0;
    for (const auto &[team, gpus] : m_quotas.asKeyValueRange())
        left += team.isEmpty() == isVolcano ? gpus : 0;
    for (const Job &other : m_jobs) {
        if (other.holdsQuota() && (isVolcano ? other.habit->kind == Kind::VolcanoJob : other.queued))
            left -= other.gpus();
    }
    return job.gpus() <= std::max(left, 0);
}

void Simulation::tryToStart(Job &job)
{
    constexpr Duration patience = 50min;
    const bool isAdmitted = hasQuotaFor(job);
    // Only Volcano waits for room before it makes a job's pods.
    job.isUnplaceable = isAdmitted && job.habit->kind != Kind::VolcanoJob;
    job.changed |= job.isUnplaceable;
    if (isAdmitted && place(job)) {
        enter(job, Phase::Starting, 45s);
    } else if (m_now - job.created > patience) {
        release(job);
        enter(job, Phase::Deleted, 0s);
    } else {
        job.phaseEnds = m_now + (job.isUnplaceable ? stepLength : 20s);
    }
}

bool Simulation::place(Job &job)
{
    const Habit &habit = *job.habit;
    for (Node &node : m_nodes) {
        const bool suits = node.ready && !node.cordoned && (habit.gpusPerPod > 0) == (node.pool->gpus > 0);
        while (suits && std::ssize(job.placement) < job.pods && node.freeGpus >= habit.gpusPerPod &&
               node.freeCores >= habit.coresPerPod) {
            occupy(node, job, +1);
            job.placement.push_back(&node);
        }
    }
    // With no gang scheduler, the pods that found a node keep it while they wait for the rest.
    if (std::ssize(job.placement) == job.pods || job.isUnplaceable)
        return std::ssize(job.placement) == job.pods;
    release(job);
    job.placement.clear();
    return false;
}

void Simulation::release(Job &job)
{
    for (Node *node : job.placement)
        occupy(*node, job, -1);
}

void Simulation::enter(Job &job, Phase phase, Duration typicalLength)
{
    job.phase = phase;
    job.phaseBegan = m_now;
    if (phase == Phase::Starting)
        job.placed = m_now;
    job.phaseEnds =
        phase == Phase::Deleted
            ? Timestamp::max()
            : m_now + std::chrono::duration_cast<Duration>(typicalLength * (0.3 + m_random.bounded(1.4)));
    job.changed = true;
}

std::vector<Job> Simulation::takeChanges()
{
    std::vector<Job> changes;
    for (Job &job : m_jobs) {
        if (std::exchange(job.changed, false))
            changes.push_back(job);
    }
    m_jobs.remove_if([](const Job &job) { return job.phase == Phase::Deleted; });
    return changes;
}

} // namespace batchscope::demo
