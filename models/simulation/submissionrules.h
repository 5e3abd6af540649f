#pragma once

#include "models/cluster/recordtable.h"

#include <QJsonObject>

namespace batchscope {

/// What the API server and the job manager would apply to a new job. It is read only for a what-if that
/// submits one.
struct SubmissionRules {
    enum class List { LimitRanges, RuntimeClasses, PriorityClasses, JobPriorities };

    QString defaultNamespace = u"default"_s;
    QHash<QString, QJsonObject> defaultRequests; ///< Containers' default requests, by namespace.
    QHash<QString, QJsonObject> runtimeClasses;  ///< By name.
    std::optional<NamedTable<PriorityClassRecord>> priorityClasses;
    std::optional<NamedTable<PriorityClassRecord>> jobPriorities; ///< The job manager's own priority classes.
    QStringList unread; ///< The kinds that cannot be read, and could have changed a job.

    void add(List list, const QJsonObject &answer);
    /// Adds the object if it is a PriorityClass or a WorkloadPriorityClass that does not exist yet. Returns
    /// whether it is of either kind.
    bool addIfClass(const QJsonObject &object);
    /// A copy of the object in which each pod spec has its default requests, and the overhead and scheduling
    /// rules of its RuntimeClass.
    QJsonObject appliedTo(const QJsonObject &object, const QString &namespaceName) const;
};

} // namespace batchscope
