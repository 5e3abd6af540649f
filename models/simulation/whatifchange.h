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
    QString namespaceName; ///< For the objects that name none. Empty for that of the context.

    /// A file of YAML or JSON, with any number of documents and lists. An error names the file.
    static Result<SubmitJobs> read(const QString &file);
    QString namespaceOf(const QJsonObject &object, const QString &ofContext) const;
    bool operator==(const SubmitJobs &) const = default;
};

struct SetQuota {
    QString queue; ///< A queue or a cohort, which may follow its scheduler and a slash.
    QString flavor;
    QString resource;
    Quantity nominal;

    /// From QUEUE:FLAVOR:RESOURCE=QUANTITY.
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
    QString node; ///< The one that they are copies of.

    /// From COUNT:NODE.
    static Result<AddNodes> parse(const QString &text);
    bool operator==(const AddNodes &) const = default;
};

using WhatIfChange = std::variant<FinishJob, SubmitJobs, SetQuota, SetPriority, DrainNode, AddNodes>;
using WhatIfChanges = std::vector<WhatIfChange>;

/// A phrase such as "vision/llm ends".
QString describe(const WhatIfChange &change);

/// Adds it, in place of an earlier change of the same thing.
void addChange(WhatIfChanges &changes, const WhatIfChange &change);

/// As `whatif` takes them.
QStringList asArguments(const WhatIfChanges &changes);

/// Those of one kind, in their order.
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
