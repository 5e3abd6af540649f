#include "models/schedulers/kueue/assignment.h"

#include <numeric>

namespace batchscope::kueue {

namespace {

/// How well a flavor serves a resource or a pod set.
struct Grade {
    enum class Mode { NoFit, NoCandidates, Preempt, Reclaim, Fit };

    Mode mode = Mode::NoFit;
    int level = 0;
};

bool isBetter(Grade one, Grade other, const QueuePolicy &policy)
{
    using enum Grade::Mode;
    if (one.mode == NoFit || other.mode == NoFit)
        return one.mode != NoFit;
    if ((one.mode == NoCandidates) != (other.mode == NoCandidates))
        return one.mode != NoCandidates;
    const bool goesByLevel = policy.prefersPreempting ? one.level != other.level : one.mode == other.mode;
    return goesByLevel ? one.level < other.level : one.mode > other.mode;
}

bool endsSearch(Grade grade, const QueuePolicy &policy)
{
    return grade.mode >= Grade::Mode::Preempt &&
           (grade.mode == Grade::Mode::Fit || !policy.triesNextFlavorToPreempt) &&
           (grade.level == 0 || !policy.triesNextFlavorToBorrow);
}

struct Borrowing {
    int level = 0;
    bool isBelowRoot = false; ///< The queue, or a cohort other than the root, has the room.
};

Borrowing borrowingFor(QuotaLedger::Debit debit, const QuotaLedger &ledger)
{
    const QuotaLedger::Account *account = &ledger.account(debit.account);
    while (account->borrowsWith(debit.amount) && account->parent != QuotaLedger::none) {
        debit.amount -= account->keptAndUnused();
        account = &ledger.account(account->parent);
    }
    return {ledger.member(account->member).height, account->parent != QuotaLedger::none};
}

Victims victimsFor(const Trial &trial, const Debits &request, const Lacking &lacking)
{
    if (trial.queue().policy.ownVictims == QueuePolicy::OwnVictims::None &&
        trial.queue().reclaim == Reclaim::Never)
        return {};
    VictimSearch search(trial, request, lacking);
    return trial.applicants.fairStrategies().empty() ? findClassicVictims(search) : findFairVictims(search);
}

/// Grades one resource of one flavor. If that lacks room, preemption is tried for this resource alone.
Grade gradeOf(const QuotaLedger::Debit &debit, const Trial &trial)
{
    QuotaLedger &ledger = trial.ledger;
    if (debit.amount > ledger.account(debit.account).most)
        return {};
    const Borrowing borrowing = borrowingFor(debit, ledger);
    if (debit.amount <= ledger.available(debit.account))
        return {Grade::Mode::Fit, borrowing.level};
    const bool preemptsWhileBorrowing =
        trial.queue().policy.borrowersVictimsUpTo ||
        (!trial.applicants.fairStrategies().empty() && trial.queue().reclaim != Reclaim::Never);
    if (debit.amount > ledger.account(debit.account).nominal && !borrowing.isBelowRoot &&
        !preemptsWhileBorrowing)
        return {};

    const Victims victims = victimsFor(trial, {debit}, {debit.account});
    if (victims.empty())
        return {Grade::Mode::NoCandidates, borrowing.level};
    Grade grade{Grade::Mode::Reclaim};
    for (const int victim : victims) {
        ledger.subtract(trial.holders.debitsOf(victim));
        grade.mode =
            trial.applicants[victim].queue == trial.applicant.queue ? Grade::Mode::Preempt : grade.mode;
    }
    grade.level = borrowingFor(debit, ledger).level;
    for (const int victim : victims)
        ledger.add(trial.holders.debitsOf(victim));
    return grade;
}

/// The result of trying one flavor for one GroupAsk.
struct FlavorTrial {
    const GroupAsk::Option *option = nullptr;
    Grade grade; ///< The worst grade of any of its resources.
    int highestLevel = 0;
    Lacking lacking;
};

/// Grades a flavor for one ask, counting what the earlier pod sets in `sofar` took.
FlavorTrial tryFlavor(const GroupAsk &ask, const GroupAsk::Option &option, const Assignment &sofar,
                      const Trial &trial)
{
    FlavorTrial tried{&option, {Grade::Mode::Fit}};
    for (qsizetype i = 0; i < ask.perPod.size() && tried.grade.mode != Grade::Mode::NoFit; ++i) {
        QuotaLedger::Debit debit{option.accounts[i], ask.perPod[i].times(sofar.pods[qsizetype(ask.podSet)])};
        for (const QuotaLedger::Debit &earlier : sofar.debits)
            debit.amount += earlier.account == debit.account ? earlier.amount : Quantity();
        const Grade grade = gradeOf(debit, trial);
        tried.grade = isBetter(tried.grade, grade, trial.queue().policy) ? grade : tried.grade;
        tried.highestLevel = std::max(tried.highestLevel, grade.level);
        if (grade.mode != Grade::Mode::Fit)
            tried.lacking.append(debit.account);
    }
    return tried;
}

void addChoice(Assignment &assignment, const GroupAsk &ask, const FlavorTrial &best)
{
    assignment.chosen.append(best.option);
    assignment.borrowingLevel = std::max(assignment.borrowingLevel, best.highestLevel);
    assignment.lacking.append(best.lacking.constData(), best.lacking.size());
    for (qsizetype i = 0; i < ask.perPod.size(); ++i) {
        const Quantity amount = ask.perPod[i].times(assignment.pods[qsizetype(ask.podSet)]);
        const auto earlier =
            std::ranges::find(assignment.debits, best.option->accounts[i], &QuotaLedger::Debit::account);
        if (earlier == assignment.debits.end())
            assignment.debits.append({best.option->accounts[i], amount});
        else
            earlier->amount += amount;
    }
}

Assignment assignPods(const QVarLengthArray<qint64, 4> &pods, const Trial &trial,
                      const FlavorCursors &cursors)
{
    const std::vector<GroupAsk> &asks = trial.applicant.request->asks;
    const QueuePolicy &policy = trial.queue().policy;
    Assignment assignment{.pods = pods};
    for (const GroupAsk &ask : asks) {
        const int first = cursors.value(assignment.chosen.size());
        FlavorTrial best;
        int next = 0;
        for (const GroupAsk::Option &option : ask.options) {
            if (option.position < first)
                continue;
            ++trial.effort;
            FlavorTrial tried = tryFlavor(ask, option, assignment, trial);
            const bool isLast = endsSearch(tried.grade, policy);
            if (isLast || isBetter(tried.grade, best.grade, policy))
                best = std::move(tried);
            if (isLast) {
                next = option.position == ask.lastPosition ? 0 : option.position + 1;
                break;
            }
        }
        if (!best.option) {
            // Keep the cursors only of the earlier pod sets, which got all of their flavors.
            assignment.cursors.resize(std::ranges::find(asks, ask.podSet, &GroupAsk::podSet) - asks.begin());
            return assignment;
        }
        assignment.cursors.append(next);
        addChoice(assignment, ask, best);
    }
    using enum Assignment::Outcome;
    if (!assignment.lacking.isEmpty()) {
        Debits wanted = assignment.debits;
        wanted.removeIf([](const QuotaLedger::Debit &one) { return one.amount == Quantity(); });
        assignment.victims = victimsFor(trial, wanted, assignment.lacking);
    }
    assignment.outcome = assignment.lacking.isEmpty() ? Fits
                         : assignment.victims.empty() ? NoVictims
                                                      : Preempts;
    return assignment;
}

} // namespace

Assignment assign(const Trial &trial, const FlavorCursors &cursors)
{
    const QuotaRequest &request = *trial.applicant.request;
    if (request.isImpossible)
        return {};
    Assignment best = assignPods(request.pods, trial, cursors);
    const qint64 spare = std::reduce(request.pods.begin(), request.pods.end()) -
                         std::reduce(request.leastPods.begin(), request.leastPods.end());
    if (best.outcome >= Assignment::Outcome::Preempts || spare == 0)
        return best;

    // A binary search finds the fewest pods to leave out. All pod sets shrink in step.
    for (qint64 low = 0, high = spare + 1; low < high;) {
        const qint64 leftOut = std::midpoint(low, high);
        QVarLengthArray<qint64, 4> pods = request.pods;
        for (qsizetype set = 0; set < pods.size(); ++set)
            pods[set] -= qint64(__int128_t(pods[set] - request.leastPods[set]) * leftOut / spare);
        if (Assignment smaller = assignPods(pods, trial, cursors);
            smaller.outcome >= Assignment::Outcome::Preempts) {
            best = std::move(smaller);
            high = leftOut;
        } else {
            low = leftOut + 1;
        }
    }
    return best;
}

} // namespace batchscope::kueue
