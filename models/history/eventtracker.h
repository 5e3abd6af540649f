#pragma once

#include "models/cluster/snapshot.h"
#include "models/history/changes.h"
#include "models/history/objectevent.h"

#include <QSet>

namespace batchscope {

/// Derives events from the changes that a snapshot's tables have journalled.
class EventTracker
{
public:
    explicit EventTracker(const Snapshot &snapshot) : m_snapshot(snapshot) {}

    /// Call it before changes that report every present object as new, as after a first list.
    void expectReplay() { m_podJobs.clear(); }
    /// `undated` is the time given to events that the objects do not date, such as most deletions. No event
    /// is later than `now`, whatever a node's clock says.
    std::vector<ObjectEvent> eventsOf(const Changes &changes, Timestamp undated, Timestamp now);

private:
    /// A job object that was deleted. It is remembered for a while, since the objects that it owns are
    /// deleted later.
    struct Gone {
        /// The resource of the top-level job that the object was part of. Empty if there was none.
        QString resource;
        Timestamp at;
    };

    /// Returns the resource of the top-level job behind an object's owner, or an empty string. `job` is the
    /// job that the object belongs to, and may be null.
    QString resourceOwning(const Owner &owner, const Job *job) const;
    void retire(const std::vector<Change<JobRecord>> &changes);
    void addJobs(const std::vector<Change<JobRecord>> &changes);
    void addPodJobs();
    void addChange(const Job &job, const Change<JobRecord> &change);
    void addRestarts(const Job &job, const Change<JobRecord> &change);
    void addPods(const std::vector<Change<PodRecord>> &changes);
    void addStampedStarts();
    void addServices(const std::vector<Change<ServiceRecord>> &changes);
    void addEntries(const std::vector<Change<QueueEntry>> &changes);
    ObjectEvent &add(const Identity &object, const QString &objects, const QString &event,
                     std::optional<Timestamp> at, const QString &resource);
    ObjectEvent &addForJob(const Job &job, const QString &event, std::optional<Timestamp> at);
    Uptake uptakeOf(const Job &job) const;

    const Snapshot &m_snapshot;
    /// The last record of each job that is made of pods. No table journals these jobs, so their changes are
    /// found by comparing with this.
    RecordsByUid<JobRecord> m_podJobs;
    QHash<Uid, Gone> m_gone;
    /// The jobs whose start may have to be taken from their operator's timestamp, because no pod has shown
    /// it. The value says whether the job was seen unfinished. They are kept until the pods have loaded.
    QHash<Uid, bool> m_stamped;

    // These are valid only during a call of `eventsOf`.
    std::vector<ObjectEvent> m_events;
    Timestamp m_undated;
    const JobIndex *m_index = nullptr;
    QSet<const JobRecord *> m_createdWithEntry;
};

} // namespace batchscope
