#pragma once

#include "models/support/text.h"

namespace batchscope {

/// Names one object of one context.
struct ObjectName {
    QString context;
    QString resource;      ///< As kubectl names it, such as "jobs.batch".
    QString namespaceName; ///< Empty for an object of the whole cluster.
    QString name;
    bool isPodGroup = false; ///< It stands for the pods that carry its name, and is no object itself.

    /// The label selector for the pods of a pod group.
    QString podSelector() const { return u"kueue.x-k8s.io/pod-group-name="_s + name; }
    /// `uid` tells a pod group from a Pod.
    static ObjectName ofJob(const QString &context, const QString &resource, const QString &qualifiedName,
                            const QByteArray &uid);
    /// The arguments that make kubectl describe it.
    QStringList describeArguments() const;
};

} // namespace batchscope
