#pragma once

#include "models/schedulers/kueue/assignment.h"

#include <set>

namespace batchscope::kueue {

/// The Workloads that wait in each ClusterQueue. Those of a kind that was refused are parked together.
class WaitingLines
{
public:
    WaitingLines(const Applicants &applicants, const QuotaLedger &ledger);

    bool waits(int ticket) const { return m_waits[size_t(ticket)]; }
    /// Its kind stays parked, if it is.
    void add(int ticket);
    void remove(int ticket);
    /// Negative if all that wait there are parked.
    int headOf(Index queue);
    /// Where the head's search for flavors goes on.
    FlavorCursors cursorsOf(int head) const;

    void park(int head);
    /// It stays the head, while its victims go.
    void keepInFront(int head);
    void resumeAt(int head, const FlavorCursors &cursors);
    void unparkKindOf(int ticket);
    void unpark(Index queue);

private:
    /// A rank, and a ticket.
    using Place = std::pair<int, int>;
    struct Kind {
        std::set<Place> waiting;
        bool isParked = true;
    };
    struct Line {
        std::vector<int> kinds;
        std::vector<Place> fronts; ///< Of the kinds that are not parked. The first in line is the last here.
        bool isSorted = false;
        int preemptor = -1;
        int resumed = -1;
        FlavorCursors cursors; ///< Of `resumed`.
    };

    Line &lineOf(int ticket) { return m_lines[size_t((*m_applicants)[ticket].queue)]; }
    Kind &kindOf(int ticket) { return m_kinds[size_t((*m_applicants)[ticket].kind)]; }
    /// Takes the front of the ticket's kind out of its line, or puts it back.
    void hideFront(int ticket);
    void showFront(int ticket);

    const Applicants *m_applicants;
    std::vector<bool> m_waits;
    std::vector<Kind> m_kinds;
    std::vector<Line> m_lines; ///< By member.
};

} // namespace batchscope::kueue
