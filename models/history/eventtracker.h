#pragma once

#include "models/cluster/snapshot.h"
#include "models/history/objectevent.h"

namespace batchscope {

/// Derives events from the changes that a snapshot's tables have journalled.
class EventTracker
{
public:
    /// Turns the journals on.
    explicit EventTracker(Snapshot &snapshot);

    /// `undated` is the time given to what the objects do not date, such as most deletions.
    std::vector<ObjectEvent> takeEvents(Timestamp undated);
    /// Makes the next `takeEvents` tell all that the present objects show, as after a first list.
    void replay();

private:
    /// A job object, remembered for a while after it is gone, since its pods go later.
    struct Known {
        std::shared_ptr<const JobRecord> record;
        std::optional<Timestamp> goneAt;
    };

    const JobRecord *topOf(const Uid &uid) const;
    QString resourceOwning(const Owner &owner) const;
    void addJobs(const std::vector<Change<JobRecord>> &changes);
    void addRestarts(const JobRecord *before, const JobRecord *job);
    void addPods();
    void addServices();
    void addWorkloads();
    ObjectEvent &add(const Identity &object, const QString &objects, const QString &event,
                     std::optional<Timestamp> at, const QString &resource);
    ObjectEvent &addForJob(const JobRecord &job, const QString &event, std::optional<Timestamp> at);

    Snapshot &m_snapshot;
    QHash<Uid, Known> m_jobs;
    // Of the call in progress.
    std::vector<ObjectEvent> m_events;
    Timestamp m_undated;
    std::optional<QSet<Uid>> m_withWorkload;
};

} // namespace batchscope
