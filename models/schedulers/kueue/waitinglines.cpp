#include "models/schedulers/kueue/waitinglines.h"

namespace batchscope::kueue {

WaitingLines::WaitingLines(const Applicants &applicants, const QuotaLedger &ledger)
    : m_applicants(&applicants),
      m_waits(size_t(applicants.size())),
      m_kinds(size_t(applicants.kinds())),
      m_lines(ledger.members().size())
{
    std::vector<bool> isListed(m_kinds.size());
    for (int ticket = 0; ticket < applicants.size(); ++ticket) {
        const Applicant &applicant = applicants[ticket];
        if (applicant.request && !isListed[size_t(applicant.kind)]) {
            isListed[size_t(applicant.kind)] = true;
            lineOf(ticket).kinds.push_back(applicant.kind);
        }
    }
}

void WaitingLines::hideFront(int ticket)
{
    const Kind &kind = kindOf(ticket);
    if (Line &line = lineOf(ticket); line.isSorted && !kind.isParked && !kind.waiting.empty())
        line.fronts.erase(std::ranges::lower_bound(line.fronts, *kind.waiting.begin(), std::greater()));
}

void WaitingLines::showFront(int ticket)
{
    const Kind &kind = kindOf(ticket);
    if (Line &line = lineOf(ticket); line.isSorted && !kind.isParked && !kind.waiting.empty())
        line.fronts.insert(std::ranges::lower_bound(line.fronts, *kind.waiting.begin(), std::greater()),
                           *kind.waiting.begin());
}

void WaitingLines::add(int ticket)
{
    if (!(*m_applicants)[ticket].request)
        return;
    hideFront(ticket);
    m_waits[size_t(ticket)] = true;
    kindOf(ticket).waiting.emplace((*m_applicants)[ticket].rank, ticket);
    showFront(ticket);
}

void WaitingLines::remove(int ticket)
{
    if (!waits(ticket))
        return;
    hideFront(ticket);
    m_waits[size_t(ticket)] = false;
    kindOf(ticket).waiting.erase({(*m_applicants)[ticket].rank, ticket});
    showFront(ticket);
    Line &line = lineOf(ticket);
    line.preemptor = line.preemptor == ticket ? -1 : line.preemptor;
    line.resumed = line.resumed == ticket ? -1 : line.resumed;
}

int WaitingLines::headOf(Index queue)
{
    Line &line = m_lines[size_t(queue)];
    if (!std::exchange(line.isSorted, true)) {
        line.fronts.clear();
        for (const int index : line.kinds) {
            if (const Kind &kind = m_kinds[size_t(index)]; !kind.isParked && !kind.waiting.empty())
                line.fronts.push_back(*kind.waiting.begin());
        }
        std::ranges::sort(line.fronts, std::greater());
    }
    return line.preemptor >= 0 || line.fronts.empty() ? line.preemptor : line.fronts.back().second;
}

FlavorCursors WaitingLines::cursorsOf(int head) const
{
    const Line &line = m_lines[size_t((*m_applicants)[head].queue)];
    return line.resumed == head ? line.cursors : FlavorCursors();
}

void WaitingLines::park(int head)
{
    hideFront(head);
    kindOf(head).isParked = true;
    lineOf(head).preemptor = lineOf(head).resumed = -1;
}

void WaitingLines::keepInFront(int head)
{
    lineOf(head).preemptor = head;
}

void WaitingLines::resumeAt(int head, const FlavorCursors &cursors)
{
    lineOf(head).resumed = head;
    lineOf(head).cursors = cursors;
}

void WaitingLines::unparkKindOf(int ticket)
{
    if (waits(ticket) && std::exchange(kindOf(ticket).isParked, false))
        showFront(ticket);
}

void WaitingLines::unpark(Index queue)
{
    Line &line = m_lines[size_t(queue)];
    for (const int kind : line.kinds)
        m_kinds[size_t(kind)].isParked = false;
    line.isSorted = false;
}

} // namespace batchscope::kueue
