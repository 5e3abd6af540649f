// Whom Kueue preempts under fair sharing.

#include "models/schedulers/kueue/victimsearch.h"

#include <ranges>

namespace batchscope::kueue {

namespace {

using FairStrategy = QuotaRules::FairStrategy;

/// One search for victims. The ledger includes the preemptor's request for as long as this object exists.
class FairSearch
{
public:
    explicit FairSearch(VictimSearch &search);
    ~FairSearch() { m_ledger.subtract(m_search.request()); }
    Q_DISABLE_COPY_MOVE(FairSearch)

    /// Returns whether the victims that it has taken make room.
    bool run();

private:
    struct Target {
        VictimSearch::Candidates candidates;
        /// The first candidate that the first strategy refused. The second strategy begins there.
        std::optional<size_t> firstRefused;
        bool isSpent = true;
    };

    bool isOnOwnPath(Index member) const { return m_ownPath.contains(member); }
    bool borrowsAnything(Index member) const;
    bool couldAnyYield() const;
    void offer(Index member);
    bool goesBefore(Index one, Index other);
    Index nextQueue(Index member);
    /// The two children of the common ancestor of the preemptor and `queue`. The first leads to the
    /// preemptor's queue, and the second to `queue`.
    std::pair<Index, Index> rivalsOf(Index queue) const;
    bool takeNext(Target &target);
    bool takeFairly(Index queue, FairStrategy strategy);
    bool retryRefused();

    VictimSearch &m_search;
    QuotaLedger &m_ledger;
    Index m_own;
    QVarLengthArray<Index, 4> m_ownPath; ///< The members from the preemptor's queue up to the root.
    std::vector<Target> m_targets;       ///< By member.
};

FairSearch::FairSearch(VictimSearch &search)
    : m_search(search), m_ledger(search.trial().ledger), m_own(search.trial().applicant.queue)
{
    m_ledger.add(search.request());
    for (Index member = m_own; member != QuotaLedger::none; member = m_ledger.member(member).parent)
        m_ownPath.append(member);
}

bool FairSearch::borrowsAnything(Index member) const
{
    const QuotaLedger::Member &owner = m_ledger.member(member);
    return m_ledger.borrowedShare(member) > 0 ||
           std::ranges::any_of(std::views::iota(owner.firstAccount, owner.endOfAccounts),
                               [this](Index account) { return m_ledger.account(account).borrowsWith({}); });
}

/// Whether any rival queue or cohort has a share at least as high as the preemptor's side. Neither strategy
/// takes from a side with a lower share.
bool FairSearch::couldAnyYield() const
{
    for (qsizetype level = 1; level < m_ownPath.size(); ++level) {
        const Index ours = m_ownPath[level - 1];
        const FairShare share = fairShareOf(ours, m_ledger);
        const std::vector<Index> &children = m_ledger.member(m_ownPath[level]).children;
        m_search.trial().effort += std::ssize(children) / 16;
        if (std::ranges::any_of(children, [&](Index child) {
                return child != ours && fairShareOf(child, m_ledger) >= share;
            }))
            return true;
    }
    return false;
}

void FairSearch::offer(Index member)
{
    const QuotaLedger::Member &owner = m_ledger.member(member);
    m_targets[size_t(member)] = {.candidates = m_search.candidatesIn(member),
                                 .isSpent = owner.isQueue && member != m_own && !m_search.borrows(member)};
    for (const Index child : owner.children)
        offer(child);
}

/// Whether victims are sought in `one` before `other`. The higher share goes first. With equal shares, a
/// cohort goes before a queue, and the preemptor's own queue goes last. Other queues go by their next
/// candidates.
bool FairSearch::goesBefore(Index one, Index other)
{
    const FairShare share = fairShareOf(one, m_ledger);
    if (const FairShare others = fairShareOf(other, m_ledger); share != others)
        return share > others;
    if (!m_ledger.member(one).isQueue || !m_ledger.member(other).isQueue)
        return !m_ledger.member(one).isQueue;
    if (one == m_own || other == m_own)
        return other == m_own;
    return m_search.trial().holders.goesBefore(m_search.peek(m_targets[size_t(one)].candidates),
                                               m_search.peek(m_targets[size_t(other)].candidates));
}

/// Descends by the highest share to a queue that has a candidate. `none` once there is no such queue.
Index FairSearch::nextQueue(Index member)
{
    const QuotaLedger::Member &owner = m_ledger.member(member);
    if (owner.isQueue)
        return !m_targets[size_t(member)].isSpent && m_search.peek(m_targets[size_t(member)].candidates) >= 0
                   ? member
                   : QuotaLedger::none;
    while (true) {
        m_search.trial().effort += 1 + std::ssize(owner.children) / 8;
        Index highest = QuotaLedger::none;
        for (const Index child : owner.children) {
            Target &target = m_targets[size_t(child)];
            target.isSpent = target.isSpent || (!isOnOwnPath(child) && !borrowsAnything(child)) ||
                             (m_ledger.member(child).isQueue && m_search.peek(target.candidates) < 0);
            if (!target.isSpent && (highest == QuotaLedger::none || goesBefore(child, highest)))
                highest = child;
        }
        if (highest == QuotaLedger::none)
            return highest;
        if (const Index queue = nextQueue(highest); queue != QuotaLedger::none)
            return queue;
        m_targets[size_t(highest)].isSpent = true;
    }
}

std::pair<Index, Index> FairSearch::rivalsOf(Index queue) const
{
    Index theirs = queue;
    while (!isOnOwnPath(m_ledger.member(theirs).parent))
        theirs = m_ledger.member(theirs).parent;
    return {m_ownPath[m_ownPath.indexOf(m_ledger.member(theirs).parent) - 1], theirs};
}

/// Takes the target's next candidate as a victim. Returns whether that makes room.
bool FairSearch::takeNext(Target &target)
{
    m_search.take(m_search.peek(target.candidates));
    ++target.candidates.position;
    m_ledger.subtract(m_search.request());
    const bool fits = m_search.fits(true);
    m_ledger.add(m_search.request());
    return fits;
}

/// Takes the queue's first candidate that the strategy allows, if any. Returns whether that makes room.
bool FairSearch::takeFairly(Index queue, FairStrategy strategy)
{
    Target &target = m_targets[size_t(queue)];
    const auto [ours, theirs] = rivalsOf(queue);
    const FairShare share = fairShareOf(ours, m_ledger);
    const FairShare initial = fairShareOf(theirs, m_ledger);
    for (; m_search.peek(target.candidates) >= 0; ++target.candidates.position) {
        const Debits &held = m_search.trial().holders.debitsOf(m_search.peek(target.candidates));
        m_ledger.subtract(held);
        const FairShare final = fairShareOf(theirs, m_ledger);
        m_ledger.add(held);
        ++m_search.trial().effort;
        if (strategy == FairStrategy::AtMostFinalShare ? share <= final : share < initial)
            return takeNext(target);
        target.firstRefused = target.firstRefused.value_or(target.candidates.position);
        // No other candidate of this queue would fare better.
        if (share > initial)
            break;
    }
    target.isSpent = true;
    return false;
}

/// Tries the second strategy on the first refused candidate of each queue. Returns whether that makes room.
bool FairSearch::retryRefused()
{
    for (size_t member = 0; member < m_targets.size(); ++member) {
        Target &target = m_targets[member];
        target.isSpent = m_ledger.member(Index(member)).isQueue && !target.firstRefused;
        target.candidates.position = target.firstRefused.value_or(0);
    }
    for (Index queue = nextQueue(m_ownPath.back()); queue != QuotaLedger::none && couldAnyYield();
         queue = nextQueue(m_ownPath.back())) {
        const auto [ours, theirs] = rivalsOf(queue);
        if (fairShareOf(ours, m_ledger) < fairShareOf(theirs, m_ledger) && takeNext(m_targets[size_t(queue)]))
            return true;
        m_targets[size_t(queue)].isSpent = true;
    }
    return false;
}

bool FairSearch::run()
{
    const bool reclaims = m_search.trial().queue().reclaim != Reclaim::Never;
    const bool isWithinNominal = !m_search.borrows(m_own);
    VictimSearch::Candidates own = m_search.candidatesIn(m_own);
    const auto isHopeless = [&] {
        return m_search.peek(own) < 0 && (!reclaims || (!isWithinNominal && !couldAnyYield()));
    };
    if (isHopeless())
        return false;

    const Index top = reclaims ? m_ownPath.back() : m_own;
    const std::vector<FairStrategy> &strategies = m_search.trial().applicants.fairStrategies();
    m_targets.resize(m_ledger.members().size());
    offer(top);
    for (Index queue = nextQueue(top); queue != QuotaLedger::none; queue = nextQueue(top)) {
        if (queue == m_own || isWithinNominal ? takeNext(m_targets[size_t(queue)])
                                              : takeFairly(queue, strategies.front()))
            return true;
        own = m_targets[size_t(m_own)].candidates;
        if (isHopeless())
            return false;
    }
    return strategies.size() > 1 && reclaims && retryRefused();
}

} // namespace

Victims findFairVictims(VictimSearch &search)
{
    const bool hasMadeRoom = FairSearch(search).run();
    if (hasMadeRoom)
        return search.conclude(true);
    search.giveUp();
    return {};
}

} // namespace batchscope::kueue
