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

    /// The next changes will tell all that the present objects show, as after a first list.
    void expectReplay() { m_podJobs.clear(); }
    /// `undated` is the time given to what the objects do not date, such as most deletions. No event is
    /// later than `now`, whatever a node's clock says.
    std::vector<ObjectEvent> eventsOf(const Changes &changes, Timestamp undated, Timestamp now);

private:
    /// A job object is remembered for a while after it is gone, since what it owns goes later.
    struct Gone {
        QString resource; ///< Of the top-level job that it was part of, if any.
        Timestamp at;
    };

    /// `job` is the one that the object belongs to, if any.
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
    /// As they last were, since no table journals these.
    RecordsByUid<JobRecord> m_podJobs;
    QHash<Uid, Gone> m_gone;
    /// The jobs whose operator's stamp may have to stand for their start, with whether each was seen
    /// unfinished. They are kept until the pods have loaded.
    QHash<Uid, bool> m_stamped;

    // Of the call in progress.
    std::vector<ObjectEvent> m_events;
    Timestamp m_undated;
    const JobIndex *m_index = nullptr;
    QSet<const JobRecord *> m_createdWithEntry;
};

} // namespace batchscope
