#include "models/schedulers/kueue/headorder.h"

#include <ranges>

namespace batchscope::kueue {

namespace {

/// Whether the member borrows, its fair share, and the head's rank. The lowest key wins.
using TournamentKey = std::tuple<bool, FairShare, int>;

/// How a queue or cohort would stand with the head's request counted in.
TournamentKey keyWith(const Head &head, Index member, QuotaLedger &ledger)
{
    const Debits &request = head.assignment.debits;
    ledger.add(request);
    const bool borrowsForIt = std::ranges::any_of(request, [&](const QuotaLedger::Debit &one) {
        return one.amount > Quantity() &&
               ledger.account(ledger.accountOf(member, ledger.account(one.account).slot)).borrowsWith({});
    });
    const FairShare share = fairShareOf(member, ledger);
    ledger.subtract(request);
    return {borrowsForIt, share, head.applicant->rank};
}

Index childToward(Index queue, Index cohort, const QuotaLedger &ledger)
{
    while (ledger.member(queue).parent != cohort)
        queue = ledger.member(queue).parent;
    return queue;
}

} // namespace

void sortClassically(std::span<Head *> heads)
{
    std::ranges::sort(heads, {}, [](const Head *one) {
        return std::pair(one->assignment.borrowingLevel, one->applicant->rank);
    });
}

void sortFairly(std::span<Head *> heads, Index root, QuotaLedger &ledger)
{
    if (heads.size() <= 1)
        return;
    const auto childOf = [&](const Head *head) { return childToward(head->applicant->queue, root, ledger); };
    std::ranges::sort(heads, {}, childOf);

    // Within one child of `root`, a head is picked only after the heads before it. So it gets the worst of
    // their keys and its own.
    std::vector<std::pair<TournamentKey, Head *>> keyed;
    keyed.reserve(heads.size());
    for (auto first = heads.begin(); first != heads.end();) {
        const Index child = childOf(*first);
        const auto end =
            std::find_if(first, heads.end(), [&](const Head *one) { return childOf(one) != child; });
        sortFairly({first, end}, child, ledger);
        for (TournamentKey worst; first != end; ++first) {
            worst = std::max(worst, keyWith(**first, child, ledger));
            keyed.emplace_back(worst, *first);
        }
    }
    std::ranges::stable_sort(keyed, {}, &std::pair<TournamentKey, Head *>::first);
    std::ranges::copy(keyed | std::views::values, heads.begin());
}

} // namespace batchscope::kueue
