#include "models/analysis/jobrows.h"

namespace batchscope {

QString JobRow::problem() const
{
    if (!record->problem.isEmpty())
        return tr("Its object has an unexpected shape: %1.").arg(record->problem);
    if (!otherProblem.isEmpty())
        return otherProblem;
    if (requests)
        return {};
    if (record->runtimeUse)
        return tr("Its runtime \"%1\" is missing or cannot be read.").arg(plainLine(record->runtime));
    return gpusAsked ? tr("Its kind gives only a number of GPUs.")
                     : tr("Its object does not describe all of its pods.");
}

QString JobRow::shownQueue() const
{
    if (!admittingQueue.isEmpty())
        return admittingQueue;
    return scheduler.gate == Gate::Job && !queue.isEmpty() ? record->namespaceName + u'/' + queue : queue;
}

QString JobRow::label(QStringView key) const
{
    return labelIn(record->labels, key);
}

bool JobRow::hasEndedSince(Timestamp time) const
{
    // A job that was created after that time cannot have ended before it.
    return isFinished(state) && std::max(record->stateSince, record->created) >= time;
}

bool JobRow::mentions(const QString &word) const
{
    const auto has = [&](QStringView text) { return text.contains(word, Qt::CaseInsensitive); };
    if (has(record->name) || has(record->namespaceName) || has(record->framework->name) || has(queue) ||
        has(admittingQueue) || has(owner) || has(keyOf(state)) || std::ranges::any_of(nodes, has))
        return true;
    if (word.contains(u'/') && has(record->qualifiedName()))
        return true;
    return has(record->labels) &&
           std::ranges::any_of(QStringView(record->labels).split(u'\n'),
                               [&](QStringView line) { return has(line.sliced(line.indexOf(u'=') + 1)); });
}

} // namespace batchscope
