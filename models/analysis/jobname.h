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
    /// Whether it can mean a job of that resource, whose kind has that name in the window.
    bool allows(const QString &ofResource, const QString &kindName) const;
};

/// The one job of that name. Otherwise the error names the candidates.
Result<const JobRow *> findJob(const Analysis &analysis, const JobName &wanted);

} // namespace batchscope
