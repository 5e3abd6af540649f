#pragma once

#include "models/schedulers/kueue/assignment.h"

#include <set>

namespace batchscope::kueue {

/// The Workloads that wait in each ClusterQueue. When a Workload is refused, all those of the same
/// `Applicant::kind` are parked with it. A parked Workload is not tried until it is unparked.
class WaitingLines
{
public:
    WaitingLines(const Applicants &applicants, const QuotaLedger &ledger);

    bool waits(int ticket) const { return m_waits[size_t(ticket)]; }
    /// Puts the ticket into its line. If its kind is parked, the kind stays parked.
    void add(int ticket);
    void remove(int ticket);
    /// The ticket that the queue tries next. Negative if no Workload waits there, or all are parked.
    int headOf(Index queue);
    /// Where the head's next search for flavors begins.
    FlavorCursors cursorsOf(int head) const;

    void park(int head);
    /// Keeps the ticket at the head of its queue while its victims are evicted.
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
        /// The first Workload of each kind that is not parked, with the head at the back.
        std::vector<Place> fronts;
        bool isSorted = false;
        int preemptor = -1;
        int resumed = -1;
        FlavorCursors cursors; ///< Where the ticket `resumed` goes on with its search for flavors.
    };

    Line &lineOf(int ticket) { return m_lines[size_t((*m_applicants)[ticket].queue)]; }
    Kind &kindOf(int ticket) { return m_kinds[size_t((*m_applicants)[ticket].kind)]; }
    /// Takes the first Workload of the ticket's kind out of `Line::fronts`. `showFront` puts it back.
    void hideFront(int ticket);
    void showFront(int ticket);

    const Applicants *m_applicants;
    std::vector<bool> m_waits;
    std::vector<Kind> m_kinds;
    std::vector<Line> m_lines; ///< By member.
};

} // namespace batchscope::kueue
