#pragma once

#include "models/cluster/records.h"
#include "models/history/adoptionrows.h"
#include "models/metrics/observation.h"

namespace batchscope {

/// Something that happened to a job or to an object that it owns. `uid`, `event` and `ordinal` identify the
/// event, so seeing the object again adds nothing.
struct ObjectEvent {
    Uid uid;
    QString objects; ///< "jobs", "pods", "services" or "workloads".
    QString event;   ///< "created", "started", "evicted" and so on.
    qint64 ordinal = 0;
    Timestamp at;
    QString resource; ///< The resource of the top-level job.
    QString namespaceName;
    QString name;
    QString managed; ///< For jobs: "true", "false" or "unknown".
    QString reason;
    std::optional<Duration> waited;             ///< Since creation, or since the Workload was last queued.
    MultiKueueRole role = MultiKueueRole::None; ///< For jobs.
    /// Set for a job's creation. That event is reported again when the uptake rises.
    Uptake uptake = Uptake::Unknown;

    bool isCreationOfJob() const { return objects == u"jobs" && event == u"created"; }
};

/// Asks for the events behind one count.
struct EventQuery {
    QString objects;
    QString event;
    QString resource;
    QString namespaceName;
    TimeRange range;
};

/// The counts and durations that the event adds to charts.
std::vector<Observation> observationsOf(const ObjectEvent &event);

/// Adds the labels of the histogram bucket that `duration` falls into. Each bucket's bounds are a fifth
/// higher than those of the bucket before, which limits a quantile's error.
Labels inDurationBucket(const Labels &labels, Duration duration);

} // namespace batchscope
