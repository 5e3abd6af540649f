#pragma once

#include "models/cluster/snapshot.h"

namespace batchscope {

/// What is looked up about one job only when the operator asks.
struct JobDetail {
    struct Moment {
        std::optional<Timestamp> at;
        QString title;
        QString detail;
        bool isWarning = false;
    };

    std::vector<Moment> timeline;
    std::vector<std::shared_ptr<const PodRecord>> pods;
    std::vector<Moment> events;
    QString eventsProblem;
    QString namespaceName;
    QSet<Uid> members; ///< The job, its children, its pods and what queues it.

    /// Keeps those that concern the job, newest first.
    void addEvents(const JsonValue &list);
};

/// Walks every pod of the snapshot.
JobDetail detailOf(const Snapshot &snapshot, const Uid &job);

} // namespace batchscope
