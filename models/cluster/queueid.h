#pragma once

#include "models/support/text.h"

namespace batchscope {

/// What a scheduler holds back until a job may run.
enum class Gate {
    /// It keeps the whole job suspended. Jobs with such an entry are called managed.
    Job,
    /// The job's operator goes ahead, and the scheduler holds back or places its pods as a gang.
    Pods
};

struct SchedulerId {
    QLatin1StringView name; ///< As the window shows it.
    Gate gate = Gate::Pods;
    bool hasQueues = true;

    /// The word in reports.
    QString key() const { return QString(name).toLower(); }
    bool operator==(const SchedulerId &) const = default;
};

/// Which sources tell of a scheduler. The name is empty for a source that it does not have.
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
    bool queuesAnyKind = false;  ///< Its queue label makes a job of a Pod, a Deployment or a StatefulSet.
    QLatin1StringView rootQueue; ///< The one that is above all others, if it has such a queue.
};

/// Two schedulers may each have a queue of one name.
struct QueueId {
    SchedulerId scheduler;
    QString name;

    /// Of its row in a table.
    QByteArray key() const { return QString(scheduler.key() + u'/' + name).toUtf8(); }
    bool operator==(const QueueId &) const = default;
    friend size_t qHash(const QueueId &id, size_t seed = 0) { return qHash(id.name, seed); }
};

/// Whether a queue's jobs may preempt those of other queues, to take back the quota that it has lent.
enum class Reclaim { Never, FromLowerPriority, FromAny };

} // namespace batchscope
