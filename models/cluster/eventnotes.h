#pragma once

#include "models/cluster/records.h"

#include <QHash>
#include <QSet>

namespace batchscope {

/// Facts about waiting or preempted jobs that only events give. For each sort of event, an object's latest
/// one is kept.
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
    QHash<Uid, Note> failedMounts;             ///< By the pod's UID.
    QHash<Uid, Note> failedSandboxes;          ///< By the pod's UID.
    QHash<Uid, Note> autoscaling;   ///< By the pod's UID, or by "namespace/name" if the event gives no UID.
    QHash<Uid, Uid> preemptors;     ///< Maps each preempted pod to the pod that it made room for.
    QSet<QString> unreadNamespaces; ///< The namespaces whose events were needed but could not all be read.

    /// Adds the items of an EventList.
    void add(const JsonValue &list);
    /// The latest event of any autoscaler about the pod. The note's reason is empty if there is no such
    /// event.
    Note autoscalersNoteOn(const PodRecord &pod) const;

    bool operator==(const EventNotes &) const = default;
};

/// When an event was last seen.
std::optional<Timestamp> timeOfEvent(const JsonValue &event);

} // namespace batchscope
