#pragma once

#include "models/cluster/snapshot.h"
#include "models/history/changes.h"
#include "models/history/objectevent.h"

namespace batchscope {

/// Derives events from the changes that a snapshot's tables have journalled.
class EventTracker
{
public:
    explicit EventTracker(const Snapshot &snapshot) : m_snapshot(snapshot) {}

    /// `undated` is the time given to what the objects do not date, such as most deletions.
    std::vector<ObjectEvent> eventsOf(const Changes &changes, Timestamp undated);

private:
    /// A job object, remembered for a while after it is gone, since its pods go later.
    struct Known {
        std::shared_ptr<const JobRecord> record;
        std::optional<Timestamp> goneAt;
    };

    const JobRecord *topOf(const Uid &uid) const;
    /// One text for all the events of a kind.
    const QString &resourceOf(const Framework &framework) const;
    QString resourceOwning(const Owner &owner) const;
    void addJobs(const std::vector<Change<JobRecord>> &changes);
    void addRestarts(const JobRecord *before, const JobRecord *job);
    void addPods(const std::vector<Change<PodRecord>> &changes);
    void addServices(const std::vector<Change<OwnedRecord>> &changes);
    void addWorkloads(const std::vector<Change<WorkloadRecord>> &changes);
    ObjectEvent &add(const Identity &object, const QString &objects, const QString &event,
                     std::optional<Timestamp> at, const QString &resource);
    ObjectEvent &addForJob(const JobRecord &job, const QString &event, std::optional<Timestamp> at);

    const Snapshot &m_snapshot;
    QHash<Uid, Known> m_jobs;
    mutable std::map<const Framework *, QString> m_resources;
    // Of the call in progress.
    std::vector<ObjectEvent> m_events;
    Timestamp m_undated;
    std::optional<QSet<Uid>> m_withWorkload;
};

} // namespace batchscope
