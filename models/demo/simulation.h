#pragma once

#include "models/admission/queuerows.h"
#include "models/demo/profiles.h"

#include <QRandomGenerator>

#include <list>

namespace batchscope::demo {

enum class Ailment { None, FallenGpu, WornMemory, Heat, FailsJobs };

QString nodeNameOf(const Profile &profile, const Pool &pool, int index);

struct Node {
    QString name;
    const Pool *pool = nullptr;
    bool ready = true;
    bool cordoned = false;
    int freeCores = 0;
    int freeGpus = 0;
    double busyCores = 0;
    int notebookGpus = 0; ///< GPUs that a forgotten notebook holds and leaves idle.
    Ailment ailment = Ailment::None;
};

enum class Phase { Paused, Waiting, Starting, Running, Succeeded, Failed, Deleted };

struct Job {
    const Habit *habit = nullptr;
    QString name;
    int pods = 1;
    bool queued = false; ///< The job is queued through Kueue.
    double effort = 1;   ///< The share of its requested cores that the job uses.
    Timestamp created;
    Phase phase = Phase::Waiting;
    std::optional<Timestamp> placed;
    Timestamp phaseBegan;
    Timestamp phaseEnds;
    std::vector<Node *> placement; ///< The node of each pod that has one.
    bool changed = true;
    bool isStuck = false;       ///< The job runs for a long time, and leaves its GPUs idle.
    bool isUnplaceable = false; ///< The job was given its quota and its pods, whether or not nodes had room.

    int gpus() const { return pods * habit->gpusPerPod; }
    bool holdsQuota() const
    {
        return phase == Phase::Starting || phase == Phase::Running ||
               (phase == Phase::Waiting && isUnplaceable);
    }
};

/// Jobs that arrive, queue, run and end on a profile's nodes. The same seed gives the same story.
class Simulation
{
public:
    /// Starts with three hours already simulated.
    Simulation(const Profile &profile, Timestamp now);

    void advanceTo(Timestamp now);
    /// Like `advanceTo`, for use before anything is published. Jobs that were deleted meanwhile are not
    /// reported as changes.
    void catchUpTo(Timestamp now);

    const std::vector<Node> &nodes() const { return m_nodes; }
    const std::list<Job> &jobs() const { return m_jobs; }
    /// Jobs whose phase has changed since the last call.
    std::vector<Job> takeChanges();

private:
    void step();
    void submit();
    void progress(Job &job);
    bool hasQuotaFor(const Job &job) const;
    void tryToStart(Job &job);
    bool place(Job &job);
    void release(Job &job);
    void enter(Job &job, Phase phase, Duration typicalLength);

    const Profile &m_profile;
    QMap<QString, int> m_quotas;
    QRandomGenerator m_random;
    Timestamp m_now;
    Timestamp m_nextArrival;
    int m_submitted = 0;
    std::vector<Node> m_nodes;
    std::list<Job> m_jobs;
};

} // namespace batchscope::demo
