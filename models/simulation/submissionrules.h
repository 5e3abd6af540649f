#pragma once

#include "models/cluster/recordtable.h"

#include <QJsonObject>

namespace batchscope {

/// What the API server and the job manager would apply to a new job. It is read only for a what-if that
/// submits one.
struct SubmissionRules {
    enum class List { LimitRanges, RuntimeClasses, PriorityClasses, JobPriorities };

    QString defaultNamespace = u"default"_s;
    QHash<QString, QJsonObject> defaultRequests; ///< For containers, by namespace.
    QHash<QString, QJsonObject> runtimeClasses;  ///< By name.
    std::optional<NamedTable<PriorityClassRecord>> priorityClasses;
    std::optional<NamedTable<PriorityClassRecord>> jobPriorities; ///< The job manager's own classes.
    QStringList unread; ///< The kinds that could have changed a job.

    void add(List list, const QJsonObject &answer);
    /// Returns whether it is a priority class, of pods or of the job manager.
    bool addIfClass(const QJsonObject &object);
    /// With defaults, overhead and the scheduling of RuntimeClasses put into each pod spec.
    QJsonObject appliedTo(const QJsonObject &object, const QString &namespaceName) const;
};

} // namespace batchscope
