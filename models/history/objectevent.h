#pragma once

#include "models/cluster/records.h"
#include "models/history/adoptionrows.h"
#include "models/metrics/observation.h"

namespace batchscope {

/// Something that happened to a job or to what it owns. Its UID, name and ordinal make it unique, so seeing
/// the object again adds nothing.
struct ObjectEvent {
    Uid uid;
    QString objects; ///< "jobs", "pods", "services" or "workloads".
    QString event;   ///< "created", "started", "evicted" and so on.
    qint64 ordinal = 0;
    Timestamp at;
    QString resource; ///< Of the top-level job.
    QString namespaceName;
    QString name;
    QString managed; ///< For jobs: "true", "false" or "unknown".
    QString reason;
    std::optional<Duration> waited;             ///< Since creation, or since the Workload was last queued.
    MultiKueueRole role = MultiKueueRole::None; ///< For jobs.
    Uptake uptake = Uptake::Unknown; ///< For a job's creation, which is told again when that rises.

    bool isCreationOfJob() const { return objects == u"jobs" && event == u"created"; }
};

/// The events behind one count.
struct EventQuery {
    QString objects;
    QString event;
    QString resource;
    QString namespaceName;
    TimeRange range;
};

/// The counts and durations that the event adds to charts.
std::vector<Observation> observationsOf(const ObjectEvent &event);

/// Each bucket is a fifth wider than the last, which bounds a quantile's error.
Labels inDurationBucket(const Labels &labels, Duration duration);

} // namespace batchscope
