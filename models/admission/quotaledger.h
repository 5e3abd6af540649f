#pragma once

#include "models/cluster/queuerecords.h"

#include <QVarLengthArray>

namespace batchscope {

struct SchedulerState;

/// The arithmetic of quota: what each queue and cohort has, lends, uses and can still get. Everything is
/// looked up by index, since a simulation asks millions of times. QueueTree offers the same by name.
class QuotaLedger
{
public:
    using Index = int;
    static constexpr Index none = -1;

    /// A queue or a cohort.
    struct Member {
        QString name;
        /// Null for a cohort that is named as a parent but has no object.
        const QueueRecord *record = nullptr;
        bool isQueue = false;
        Index parent = none; ///< The cohort that it shares quota through.
        std::vector<Index> children;
        int height = 0; ///< 0 for a queue. A cohort is one higher than its highest child.
        Index firstAccount = 0;
        Index endOfAccounts = 0;
        bool isQuotaKnown = true; ///< False if this member, or any below it, could not be decoded.
    };
    /// One resource in one flavor.
    struct Slot {
        QString resource;
        QString flavor;

        bool operator==(const Slot &) const = default;
        bool operator<(const Slot &other) const
        {
            return std::tie(resource, flavor) < std::tie(other.resource, other.flavor);
        }
    };
    /// One member's amounts of one slot. A cohort's account includes what its children lend to it and draw
    /// from it.
    struct Account {
        Index member = none;
        Index slot = none;
        Index resource = none; ///< Equal for the slots of one resource.
        Index parent = none;
        Quantity nominal;
        Quantity quota; ///< The nominal quota, plus what the member's children lend.
        Quantity kept;  ///< The part of `quota` that the lending limit keeps from the parent.
        Quantity used;
        Quantity most; ///< What the member could get if no job held any quota.
        std::optional<Quantity> borrowingLimit;
        std::optional<Quantity> lendingLimit;
        /// The most that the member's parent could get of the resource, over all flavors.
        double lendable = 0;
        bool isUseKnown = true;

        bool borrowsWith(Quantity more) const { return used + more > quota; }
        Quantity keptAndUnused() const { return std::max(kept - used, Quantity()); }
    };
    struct Debit {
        Index account = none;
        Quantity amount;
    };
    using Debits = QVarLengthArray<Debit, 4>;

    /// A made-up flavor. Its accounts count the use by jobs that cannot be preempted, and so may not borrow.
    static constexpr auto unpreemptible = "(unpreemptible)"_L1;

    /// Without `sharesThroughCohorts`, a queue's parent is not taken for a cohort, so each queue stands
    /// alone.
    QuotaLedger(const SchedulerState &scheduler, bool sharesThroughCohorts);

    /// The cohorts sorted by name, and then the queues sorted by name.
    const std::vector<Member> &members() const { return m_layout->members; }
    const Member &member(Index index) const { return members()[size_t(index)]; }
    const Account &account(Index index) const { return m_accounts[size_t(index)]; }
    const Slot &slotOf(Index account) const
    {
        return m_layout->allSlots[size_t(this->account(account).slot)];
    }
    Index rootOf(Index member) const;

    // The next four functions return `none` if there is no such member or account.
    Index queueNamed(const QString &name) const { return m_layout->queues.value(name, none); }
    Index cohortNamed(const QString &name) const { return m_layout->cohorts.value(name, none); }
    Index accountOf(Index member, Index slot) const;
    Index accountOf(Index member, const QString &flavor, const QString &resource) const;

    /// What the account can get now, borrowing included.
    Quantity available(Index account) const;
    /// Whether the use of every queue that shares this account's quota is known.
    bool knowsUse(Index account) const;
    /// The account for the same flavor and resource at the top of the tree of cohorts.
    Index rootAccountOf(Index account) const;
    /// The member's dominant share, before its weight. For each resource, what the member borrows is divided
    /// by what its parent could get. The result is the largest of those ratios.
    double borrowedShare(Index member) const;

    /// Adds to the account's use, without checking that there is room. `amount` may be negative.
    void add(Index account, Quantity amount);
    void add(const Debits &debits);
    void subtract(const Debits &debits);
    void setNominal(Index account, Quantity nominal);

private:
    struct Layout {
        std::vector<Member> members;
        std::vector<Slot> allSlots; ///< Sorted.
        QHash<QString, Index> queues;
        QHash<QString, Index> cohorts;
    };

    static void addMembers(Layout &layout, const SchedulerState &scheduler, bool sharesThroughCohorts);
    void openAccounts(Layout &layout);
    void fillAccounts(Index member);
    void sumUp(Index member);
    void handDown(Index member);
    void balance();

    std::shared_ptr<const Layout> m_layout;
    std::vector<Account> m_accounts; ///< Sorted by member, and then by slot.
    /// Caches `borrowedShare` by member. A negative value must be worked out again.
    mutable std::vector<double> m_shares;
};

} // namespace batchscope
