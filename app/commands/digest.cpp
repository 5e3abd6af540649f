#include "app/commands/digest.h"

#include "app/commands/console.h"
#include "app/commands/historyreading.h"
#include "app/commands/reading.h"
#include "models/session/periodreports.h"
#include "models/support/files.h"
#include "widgets/charts/digest/digestfile.h"

namespace batchscope {

ExitStatus exportDigest(const Invocation &invocation, const Workspace &workspace)
{
    const QString file = invocation.parser.value(u"file"_s);
    const std::optional<DigestFormat> format = digestFormatOf(file);
    if (!format)
        return wrongUsage(tr("export digest needs --file with a name that ends in .html or .pdf."));
    const Result<Period> period = periodOf(invocation, usualUsageSpan);
    if (!period)
        return wrongUsage(period.error().message);
    const Result<std::vector<KnownContext>> contexts = chooseContexts(invocation, workspace);
    if (!contexts)
        return failure(contexts.error().message);

    const Result<Digest> digest = digestOf(workspace, *contexts,
                                           {.period = *period,
                                            .teamLabel = teamLabelOf(invocation, workspace),
                                            .namespaces = invocation.namespaces},
                                           systemNow());
    if (!digest)
        return failure(digest.error().message);
    for (const auto &[context, covered, problem] : digest->usage().clusters) {
        if (!problem.isEmpty())
            warn(tr("%1: %2").arg(context.name, problem));
    }
    if (const ExitStatus status = exitStatusOf(digest->usage(), invocation); status != ExitStatus::Done)
        return status;
    const Result<void> saved = replaceFile(file, drawDigest(*digest, *format)());
    return saved ? ExitStatus::Done : failure(saved.error().message);
}

} // namespace batchscope
