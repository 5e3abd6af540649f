// Whom Kueue preempts without fair sharing.

#include "models/schedulers/kueue/victimsearch.h"

namespace batchscope::kueue {

namespace {

/// A queue that has candidates for preemption.
struct VictimSource {
    /// Why the queue's Workloads may be preempted. Victims are taken in this order.
    enum class Claim {
        Owed, ///< The queue borrows quota that belongs to the preemptor's queue, or to one of its cohorts.
        Borrower,
        Own
    };

    Claim claim = Claim::Own;
    Index commonAncestor = QuotaLedger::none;
    VictimSearch::Candidates candidates;
};
using VictimSources = std::vector<VictimSource>;

/// The preemptor's queue, or else its nearest cohort, whose own unused quota covers the request. `none` if
/// there is no such member.
Index lowestWithRoom(const VictimSearch &search)
{
    const QuotaLedger &ledger = search.trial().ledger;
    Debits left = search.request();
    for (Index member = search.trial().applicant.queue; member != QuotaLedger::none;
         member = ledger.member(member).parent) {
        bool hasRoom = true;
        for (QuotaLedger::Debit &debit : left) {
            const QuotaLedger::Account &account = ledger.account(debit.account);
            hasRoom = hasRoom && !account.borrowsWith(debit.amount);
            debit = {account.parent, std::max(debit.amount - account.keptAndUnused(), Quantity())};
        }
        if (hasRoom)
            return member;
    }
    return QuotaLedger::none;
}

void addBorrowers(VictimSources &sources, const VictimSearch &search, Index member, const VictimSource &like)
{
    if (!search.borrows(member))
        return;
    const QuotaLedger::Member &borrower = search.trial().ledger.member(member);
    for (const Index child : borrower.children)
        addBorrowers(sources, search, child, like);
    if (VictimSearch::Candidates candidates = search.candidatesIn(member);
        borrower.isQueue && search.peek(candidates) >= 0)
        sources.push_back({like.claim, like.commonAncestor, candidates});
}

/// The other queues of the cohort tree that borrow what the preemptor lacks, and have candidates. `withRoom`
/// is the result of `lowestWithRoom`.
VictimSources borrowersAround(const VictimSearch &search, Index withRoom)
{
    const QuotaLedger &ledger = search.trial().ledger;
    VictimSources sources;
    VictimSource::Claim claim = VictimSource::Claim::Borrower;
    for (Index below = search.trial().applicant.queue; ledger.member(below).parent != QuotaLedger::none;
         below = ledger.member(below).parent) {
        const Index ancestor = ledger.member(below).parent;
        claim = below == withRoom ? VictimSource::Claim::Owed : claim;
        for (const Index child : ledger.member(ancestor).children) {
            if (child != below)
                addBorrowers(sources, search, child, {claim, ancestor});
        }
        search.trial().effort += std::ssize(ledger.member(ancestor).children) / 8;
    }
    return sources;
}

bool stillBorrows(const VictimSource &source, const VictimSearch &search)
{
    for (Index member = source.candidates.queue; member != source.commonAncestor;
         member = search.trial().ledger.member(member).parent) {
        if (!search.borrows(member))
            return false;
    }
    return true;
}

/// Whether the queue could take the request within its own quota, once all its own candidates were gone.
bool couldDoWithoutBorrowing(VictimSearch &search)
{
    const Trial &trial = search.trial();
    VictimSearch::Candidates own = search.candidatesIn(trial.applicant.queue);
    for (; search.peek(own) >= 0; ++own.position)
        search.take(search.peek(own));
    const bool could = std::ranges::none_of(search.request(), [&](const QuotaLedger::Debit &one) {
        return trial.ledger.account(one.account).borrowsWith(one.amount);
    });
    search.giveUp();
    return could;
}

Victims attempt(VictimSearch &search, VictimSources sources, bool mayBorrow)
{
    const Trial &trial = search.trial();
    const std::optional<qint64> threshold = trial.queue().policy.borrowersVictimsUpTo;
    for (VictimSource &source : sources) {
        if (mayBorrow && source.claim == VictimSource::Claim::Borrower)
            source.candidates.highestPriority = std::min(
                trial.applicant.priority - 1, threshold.value_or(std::numeric_limits<qint64>::min()));
    }
    std::erase_if(sources, [&](VictimSource &source) { return search.peek(source.candidates) < 0; });

    const auto nextOf = [&](const VictimSource &source) {
        return trial.holders.in(source.candidates.queue)[source.candidates.position];
    };
    const auto goesLater = [&](const VictimSource &one, const VictimSource &other) {
        return one.claim != other.claim ? one.claim > other.claim
                                        : trial.holders.goesBefore(nextOf(other), nextOf(one));
    };
    std::ranges::make_heap(sources, goesLater);
    while (!sources.empty()) {
        std::ranges::pop_heap(sources, goesLater);
        VictimSource &source = sources.back();
        const bool isValid = source.claim == VictimSource::Claim::Own || stillBorrows(source, search);
        if (isValid) {
            search.take(nextOf(source));
            if (search.fits(mayBorrow))
                return search.conclude(mayBorrow);
            ++source.candidates.position;
        }
        if (isValid && search.peek(source.candidates) >= 0)
            std::ranges::push_heap(sources, goesLater);
        else
            sources.pop_back();
    }
    search.giveUp();
    return {};
}

} // namespace

Victims findClassicVictims(VictimSearch &search)
{
    const Trial &trial = search.trial();
    const QuotaLedger &ledger = trial.ledger;
    const bool preemptsWhileBorrowing = trial.queue().policy.borrowersVictimsUpTo.has_value();
    const Index withRoom = lowestWithRoom(search);
    const bool mayBeOwed =
        withRoom != QuotaLedger::none && ledger.member(withRoom).parent != QuotaLedger::none;
    // Search the other queues only if preempting there could help, since that search is slow.
    const bool looksElsewhere = trial.queue().reclaim != Reclaim::Never &&
                                (mayBeOwed || preemptsWhileBorrowing || couldDoWithoutBorrowing(search));
    VictimSources sources = looksElsewhere ? borrowersAround(search, withRoom) : VictimSources();

    const bool isAtNominal = std::ranges::any_of(search.lacking(), [&](Index account) {
        return ledger.account(account).used >= ledger.account(account).nominal;
    });
    const bool triesOnlyBorrowing = sources.empty() || (!preemptsWhileBorrowing && isAtNominal);
    const bool borrowsFirst =
        triesOnlyBorrowing || preemptsWhileBorrowing ||
        std::ranges::count(sources, VictimSource::Claim::Owed, &VictimSource::claim) > 0;
    if (VictimSearch::Candidates own = search.candidatesIn(trial.applicant.queue); search.peek(own) >= 0)
        sources.push_back({.candidates = own});
    Victims victims = attempt(search, sources, borrowsFirst);
    return victims.empty() && !triesOnlyBorrowing ? attempt(search, sources, !borrowsFirst) : victims;
}

} // namespace batchscope::kueue
