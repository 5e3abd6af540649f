#include "models/cluster/queuerecords.h"

namespace batchscope {

void EntryTotals::count(const QueueEntry &entry, int sign)
{
    if (entry.waitsInLine()) {
        const QStringList key{entry.namespaceName, entry.queueName, entry.admittingQueue};
        QSet<const QueueEntry *> &line = inLine[key];
        if (sign > 0)
            line.insert(&entry);
        else if (line.remove(&entry) && line.isEmpty())
            inLine.remove(key);
    }
    if (entry.gang.awaitsNodes && sign > 0)
        awaitingNodes.insert(&entry);
    else if (entry.gang.awaitsNodes)
        awaitingNodes.remove(&entry);

    EntryCounts &counts = byQueueName[entry.queueName];
    counts.pending += entry.state == EntryState::Waiting ? sign : 0;
    counts.admitted += entry.holdsQuota ? sign : 0;
    if (counts.pending == 0 && counts.admitted == 0)
        byQueueName.remove(entry.queueName);
}

} // namespace batchscope
