#include "models/analysis/jobrows.h"

namespace batchscope {

QString JobRow::problem() const
{
    if (!record->problem.isEmpty())
        return tr("Its object has an unexpected shape: %1.").arg(record->problem);
    if (!entryProblem.isEmpty())
        return tr("The object that queues it has an unexpected shape: %1.").arg(entryProblem);
    if (requests)
        return {};
    if (record->runtimeUse)
        return tr("Its runtime \"%1\" is missing or cannot be read.").arg(plainLine(record->runtime));
    return gpusAsked ? tr("Its kind gives only a number of GPUs.")
                     : tr("Its object does not describe all of its pods.");
}

} // namespace batchscope
