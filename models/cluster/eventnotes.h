#pragma once

#include "models/cluster/records.h"

#include <QHash>
#include <QSet>

namespace batchscope {

/// What only events tell about jobs that wait or were preempted. Of each sort, an object's latest event is
/// kept.
struct EventNotes {
    struct Note {
        QString reason;
        QString message;
        std::optional<Timestamp> at;
        std::optional<Timestamp> firstAt; ///< Earlier than `at` for an event that was repeated.

        bool operator==(const Note &) const = default;
    };

    QHash<Uid, Note> refusedCreations;         ///< By the object that could not create a pod or a child.
    QHash<QString, Note> refusedInDeployments; ///< By the Deployment, as "namespace/name".
    QHash<Uid, Note> failedMounts;             ///< By the pod.
    QHash<Uid, Note> failedSandboxes;          ///< By the pod.
    QHash<Uid, Note> autoscaling;   ///< By the pod's UID, or by "namespace/name" where the event has none.
    QHash<Uid, Uid> preemptors;     ///< The pod that each preempted pod made room for.
    QSet<QString> unreadNamespaces; ///< Their events were wanted, and could not all be read.

    /// Adds the items of an EventList.
    void add(const JsonValue &list);
    /// The last word of any autoscaler on the pod. Its reason is empty if there is none.
    Note autoscalersNoteOn(const PodRecord &pod) const;

    bool operator==(const EventNotes &) const = default;
};

/// When an event was last seen.
std::optional<Timestamp> timeOfEvent(const JsonValue &event);

} // namespace batchscope
