#pragma once

#include "models/failures/attempts.h"
#include "models/history/changes.h"
#include "models/history/outcomerows.h"

namespace batchscope {

/// Keeps the snapshot's memory of jobs up to date, and derives the rows that history keeps of it.
class OutcomeTracker
{
public:
    /// Gives the end of a log that has been read.
    using FindTail = std::function<std::optional<QString>(const FailedRun &)>;

    OutcomeTracker(Snapshot &snapshot, FindTail findTail)
        : m_snapshot(snapshot), m_findTail(std::move(findTail))
    {
    }

    /// Returns the rows for what has changed. With `tellsAll`, it also returns the rows that have not
    /// changed.
    OutcomeRows take(const Changes &changes, bool tellsAll, bool keepsLogText, Timestamp now);

private:
    void addFailures(OutcomeRows &rows, const Changes &changes, Timestamp now);
    void addAttempts(OutcomeRows &rows, const std::vector<Attempt> &attempts);
    void addEndings(OutcomeRows &rows, const Changes &changes, Timestamp now);
    void addUses(OutcomeRows &rows, const Changes &changes, Timestamp now);

    struct WrittenUse {
        Timestamp upTo;
        Timestamp at;
    };

    Snapshot &m_snapshot;
    FindTail m_findTail;
    /// Until this time, failures are examined even if no object has changed. Logs, events and GPU readings
    /// can still revise a diagnosis.
    Timestamp m_revisesUntil;
    QHash<Uid, WrittenUse> m_writtenUses;
};

} // namespace batchscope
