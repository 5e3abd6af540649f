#pragma once

#include "models/cluster/records.h"
#include "models/support/result.h"

#include <QJsonObject>

#include <variant>

namespace batchscope {

struct NamedJob {
    Uid uid;
    QString resource; ///< Such as "jobs.batch".
    QString namespaceName;
    QString name;

    static NamedJob of(const JobRecord &job)
    {
        return {job.uid, job.framework->resourceName, job.namespaceName, job.name};
    }
    QString qualifiedName() const { return namespaceName + u'/' + name; }
    bool operator==(const NamedJob &) const = default;
};

struct FinishJob {
    NamedJob job;
    bool operator==(const FinishJob &) const = default;
};

struct SubmitJobs {
    QString file;
    std::vector<QJsonObject> objects;
    QString namespaceName; ///< The namespace for objects that name none. Empty to use the context's.

    /// Reads a file of YAML or JSON, with any number of documents and lists. An error names the file.
    static Result<SubmitJobs> read(const QString &file);
    QString namespaceOf(const QJsonObject &object, const QString &ofContext) const;
    bool operator==(const SubmitJobs &) const = default;
};

struct SetQuota {
    QString queue; ///< The name of a queue or a cohort, either as NAME or as SCHEDULER/NAME.
    QString flavor;
    QString resource;
    Quantity nominal;

    /// Parses QUEUE:FLAVOR:RESOURCE=QUANTITY.
    static Result<SetQuota> parse(const QString &text);
    static Result<Quantity> readAmount(const QString &text);
    bool operator==(const SetQuota &) const = default;
};

struct SetPriority {
    NamedJob job;
    qint64 priority = 0;
    bool operator==(const SetPriority &) const = default;
};

struct DrainNode {
    QString node;
    bool operator==(const DrainNode &) const = default;
};

struct AddNodes {
    qint64 count = 0;
    QString node; ///< The existing node that the new nodes are copies of.

    /// Parses COUNT:NODE.
    static Result<AddNodes> parse(const QString &text);
    bool operator==(const AddNodes &) const = default;
};

using WhatIfChange = std::variant<FinishJob, SubmitJobs, SetQuota, SetPriority, DrainNode, AddNodes>;
using WhatIfChanges = std::vector<WhatIfChange>;

/// A phrase such as "vision/llm ends".
QString describe(const WhatIfChange &change);

/// Adds the change to the list. It replaces an earlier change of the same thing.
void addChange(WhatIfChanges &changes, const WhatIfChange &change);

/// The changes as arguments of the `whatif` command.
QStringList asArguments(const WhatIfChanges &changes);

/// The changes of one kind, in their order.
template <typename Kind>
std::vector<Kind> changesOfKind(const WhatIfChanges &changes)
{
    std::vector<Kind> found;
    for (const WhatIfChange &change : changes) {
        if (const Kind *one = std::get_if<Kind>(&change))
            found.push_back(*one);
    }
    return found;
}

} // namespace batchscope
