#pragma once

#include "models/support/text.h"

namespace batchscope {

/// A pod group has no object, so the UID of its job is made up, and begins with this.
constexpr QByteArrayView podGroupUidPrefix = "group ";

/// Names one object of one context.
struct ObjectName {
    QString context;
    QString resource;      ///< As kubectl names it, such as "jobs.batch".
    QString namespaceName; ///< Empty for a cluster-scoped object.
    QString name;
    bool isPodGroup = false; ///< The name is that of a group of pods, which is not an object itself.

    /// The label selector for the pods of a pod group.
    QString podSelector() const { return u"kueue.x-k8s.io/pod-group-name="_s + name; }
    /// The name of a job's object. `uid` is used only to tell a pod group from a Pod.
    static ObjectName ofJob(const QString &context, const QString &resource, const QString &qualifiedName,
                            const QByteArray &uid);
    /// The arguments that make kubectl describe the object.
    QStringList describeArguments() const;
};

} // namespace batchscope
