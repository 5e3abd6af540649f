#pragma once

#include "models/analysis/analysis.h"
#include "models/support/result.h"

namespace batchscope {

/// A job as a command names it: NAMESPACE/NAME, or RESOURCE/NAMESPACE/NAME.
struct JobName {
    QString resource; ///< Empty for any kind.
    QString namespaceName;
    QString name;

    static Result<JobName> parse(const QString &text);
    /// Whether `resource` is empty or names this kind. `ofResource` is the kind's resource, such as
    /// "jobs.batch", and `kindName` its name in the window.
    bool allows(const QString &ofResource, const QString &kindName) const;
};

/// Finds the job of that name. If there is none, or several, the error suggests candidates.
Result<const JobRow *> findJob(const Analysis &analysis, const JobName &wanted);

} // namespace batchscope
