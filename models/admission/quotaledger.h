#pragma once

#include "models/cluster/queuerecords.h"

#include <QVarLengthArray>

namespace batchscope {

struct SchedulerState;

/// The arithmetic of quota: what each queue and cohort has, lends, uses and can still get. All goes by index,
/// since a simulation asks millions of times. A QueueTree asks by name.
class QuotaLedger
{
public:
    using Index = int;
    static constexpr Index none = -1;

    /// A queue or a cohort.
    struct Member {
        QString name;
        const QueueRecord *record = nullptr; ///< Null for a cohort that only its members name.
        bool isQueue = false;
        Index parent = none; ///< The cohort that it shares quota through.
        std::vector<Index> children;
        int height = 0; ///< A queue's is 0, and a cohort is higher than all below it.
        Index firstAccount = 0;
        Index endOfAccounts = 0;
        bool isQuotaKnown = true; ///< That of all below it too.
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
    /// One slot of one member, with all that is below the member.
    struct Account {
        Index member = none;
        Index slot = none;
        Index resource = none; ///< Equal for the slots of one resource.
        Index parent = none;
        Quantity nominal;
        Quantity quota; ///< Its own, and what its children lend.
        Quantity kept;  ///< The part of that which its lending limit keeps from its parent.
        Quantity used;
        Quantity most; ///< What it could get if nobody held any.
        std::optional<Quantity> borrowingLimit;
        std::optional<Quantity> lendingLimit;
        double lendable = 0; ///< The most that its parent could get of the resource, over all flavors.
        bool isUseKnown = true;

        bool borrowsWith(Quantity more) const { return used + more > quota; }
        Quantity keptAndUnused() const { return std::max(kept - used, Quantity()); }
    };
    struct Debit {
        Index account = none;
        Quantity amount;
    };
    using Debits = QVarLengthArray<Debit, 4>;

    /// In the place of a flavor, this stands for the part of a queue's use that may not be borrowed.
    static constexpr auto unpreemptible = "(unpreemptible)"_L1;

    /// Queues that share no quota through cohorts each stand alone.
    QuotaLedger(const SchedulerState &scheduler, bool sharesThroughCohorts);

    /// Cohorts and queues, each in the order of their names.
    const std::vector<Member> &members() const { return m_layout->members; }
    const Member &member(Index index) const { return members()[size_t(index)]; }
    const Account &account(Index index) const { return m_accounts[size_t(index)]; }
    const Slot &slotOf(Index account) const
    {
        return m_layout->allSlots[size_t(this->account(account).slot)];
    }
    Index rootOf(Index member) const;

    // Each of these is `none` if there is no such thing.
    Index queueNamed(const QString &name) const { return m_layout->queues.value(name, none); }
    Index cohortNamed(const QString &name) const { return m_layout->cohorts.value(name, none); }
    Index accountOf(Index member, Index slot) const;
    Index accountOf(Index member, const QString &flavor, const QString &resource) const;

    /// What it can get now, borrowing included.
    Quantity available(Index account) const;
    /// Whether all use is known that bears on what is available.
    bool knowsUse(Index account) const;
    /// The largest part that the member borrows of what its parent could get of any resource.
    double borrowedShare(Index member) const;

    /// These do not check that there is room.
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
    std::vector<Account> m_accounts;      ///< By member, and then by slot.
    mutable std::vector<double> m_shares; ///< By member. A negative one has to be worked out again.
};

} // namespace batchscope
