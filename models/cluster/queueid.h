#pragma once

#include "models/support/text.h"

namespace batchscope {

/// What a scheduler holds back until a job may run.
enum class Gate {
    /// The scheduler keeps the whole job suspended. Jobs with an entry of such a scheduler are called
    /// managed.
    Job,
    /// The job's operator goes ahead, and the scheduler holds back or places its pods as a gang.
    Pods
};

struct SchedulerId {
    QLatin1StringView name; ///< The name that the window shows.
    Gate gate = Gate::Pods;
    bool hasQueues = true;

    /// The key used in reports.
    QString key() const { return QString(name).toLower(); }
    bool operator==(const SchedulerId &) const = default;
};

/// A scheduler's traits, and the names of the sources that describe it. A name is empty if the scheduler has
/// no such source.
struct SchedulerInfo {
    SchedulerId id;
    QLatin1StringView apiGroup;
    QLatin1StringView entrySource;
    QLatin1StringView queueSource;
    QLatin1StringView localQueueSource;
    QLatin1StringView cohortSource;
    QLatin1StringView flavorSource;
    QLatin1StringView positionSource;
    QLatin1StringView configurationSource;
    QLatin1StringView jobPrioritySource; ///< Read only for a what-if.
    bool hasLoadPlugins = false;
    /// The scheduler's queue label makes a job of a Pod, a Deployment or a StatefulSet.
    bool queuesAnyKind = false;
    /// The queue that is above all others. Empty if the scheduler has no such queue.
    QLatin1StringView rootQueue;
};

/// Identifies a queue. The name alone does not, since two schedulers may each have a queue of that name.
struct QueueId {
    SchedulerId scheduler;
    QString name;

    /// The key of the queue's row in a table.
    QByteArray key() const { return QString(scheduler.key() + u'/' + name).toUtf8(); }
    bool operator==(const QueueId &) const = default;
    friend size_t qHash(const QueueId &id, size_t seed = 0) { return qHash(id.name, seed); }
};

/// Whether a queue's jobs may preempt those of other queues, to take back the quota that it has lent.
enum class Reclaim { Never, FromLowerPriority, FromAny };

} // namespace batchscope
