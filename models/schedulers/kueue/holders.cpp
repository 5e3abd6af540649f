#include "models/schedulers/kueue/holders.h"

namespace batchscope::kueue {

bool Holders::goesBefore(int one, int other) const
{
    const Applicant &first = (*m_applicants)[one];
    const Applicant &second = (*m_applicants)[other];
    return std::tie(first.priority, m_holdings[size_t(other)].reservedAt, first.uidRank) <
           std::tie(second.priority, m_holdings[size_t(one)].reservedAt, second.uidRank);
}

void Holders::add(int ticket, const Debits &debits, Timestamp reservedAt)
{
    m_holdings[size_t(ticket)] = {debits, reservedAt};
    std::vector<int> &inQueue = m_byQueue[size_t((*m_applicants)[ticket].queue)];
    inQueue.insert(std::ranges::lower_bound(inQueue, ticket, std::bind_front(&Holders::goesBefore, this)),
                   ticket);
}

void Holders::remove(int ticket)
{
    std::erase(m_byQueue[size_t((*m_applicants)[ticket].queue)], ticket);
    m_holdings[size_t(ticket)] = {};
}

} // namespace batchscope::kueue
