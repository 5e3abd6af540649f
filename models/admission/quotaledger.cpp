#include "models/admission/quotaledger.h"

#include "models/cluster/snapshot.h"

#include <map>

namespace batchscope {

namespace {

using LedgerIndex = QuotaLedger::Index;

/// Takes the parent from each member that is in a cycle of cohorts, or below one. Such members share no
/// quota.
void cutCycles(std::vector<QuotaLedger::Member> &members)
{
    std::vector<size_t> lost;
    for (size_t index = 0; index < members.size(); ++index) {
        LedgerIndex above = members[index].parent;
        for (size_t steps = 0; above != QuotaLedger::none && steps < members.size(); ++steps)
            above = members[size_t(above)].parent;
        if (above != QuotaLedger::none)
            lost.push_back(index);
    }
    for (const size_t index : lost)
        members[index].parent = QuotaLedger::none;
}

std::vector<QuotaLedger::Slot> ownSlotsOf(const QuotaLedger::Member &member)
{
    std::vector<QuotaLedger::Slot> own;
    if (!member.record)
        return own;
    for (const Quota &quota : member.record->quotas) {
        own.push_back({quota.resource, quota.flavor});
        if (quota.unpreemptible)
            own.push_back({quota.resource, QuotaLedger::unpreemptible});
    }
    return own;
}

} // namespace

QuotaLedger::QuotaLedger(const SchedulerState &scheduler, bool sharesThroughCohorts)
{
    const auto layout = std::make_shared<Layout>();
    m_layout = layout;
    addMembers(*layout, scheduler, sharesThroughCohorts);
    openAccounts(*layout);
    for (Index index = 0; index < std::ssize(members()); ++index)
        fillAccounts(index);
    balance();
}

void QuotaLedger::addMembers(Layout &layout, const SchedulerState &scheduler, bool sharesThroughCohorts)
{
    std::map<std::pair<bool, QString>, const QueueRecord *> records;
    for (const bool isQueue : {false, true}) {
        for (const auto &record : isQueue ? scheduler.queues.records() : scheduler.cohorts.records()) {
            records[{isQueue, record->name}] = record.get();
            if (sharesThroughCohorts && !record->parent.isEmpty())
                records.try_emplace({false, record->parent}, nullptr);
        }
    }
    std::vector<Member> &members = layout.members;
    for (const auto &[key, record] : records) {
        (key.first ? layout.queues : layout.cohorts).insert(key.second, Index(members.size()));
        members.push_back({key.second, record, key.first});
    }
    for (Member &one : members)
        one.parent = one.record ? layout.cohorts.value(one.record->parent, none) : none;
    cutCycles(members);

    for (Index index = 0; index < std::ssize(members); ++index) {
        const Member &one = members[size_t(index)];
        if (one.parent != none)
            members[size_t(one.parent)].children.push_back(index);
        const bool isKnown = !one.record || one.record->problem.isEmpty();
        for (Index above = index, height = 0; above != none;
             above = members[size_t(above)].parent, ++height) {
            members[size_t(above)].height = std::max(members[size_t(above)].height, height);
            members[size_t(above)].isQuotaKnown &= isKnown;
        }
    }
}

/// Makes an account for each slot that a member lists. A cohort also gets one for each slot of the members
/// below it.
void QuotaLedger::openAccounts(Layout &layout)
{
    std::map<Slot, std::vector<Index>> holders;
    for (Index index = 0; index < std::ssize(layout.members); ++index) {
        for (const Slot &slot : ownSlotsOf(member(index))) {
            std::vector<Index> &ofSlot = holders[slot];
            for (Index above = index; above != none; above = member(above).parent)
                ofSlot.push_back(above);
        }
    }
    Index resource = none;
    for (auto &[slot, ofSlot] : holders) {
        std::ranges::sort(ofSlot);
        ofSlot.erase(std::ranges::unique(ofSlot).begin(), ofSlot.end());
        resource += layout.allSlots.empty() || layout.allSlots.back().resource != slot.resource ? 1 : 0;
        for (const Index index : ofSlot)
            m_accounts.push_back({index, Index(layout.allSlots.size()), resource});
        layout.allSlots.push_back(slot);
    }
    std::ranges::sort(m_accounts, {}, [](const Account &one) { return std::pair(one.member, one.slot); });
    for (Index index = Index(m_accounts.size()) - 1; index >= 0; --index) {
        Member &owner = layout.members[size_t(account(index).member)];
        owner.firstAccount = index;
        owner.endOfAccounts = std::max(owner.endOfAccounts, index + 1);
    }
    for (Account &one : m_accounts)
        one.parent = accountOf(member(one.member).parent, one.slot);
}

void QuotaLedger::fillAccounts(Index member)
{
    const Member &owner = this->member(member);
    if (!owner.record)
        return;
    for (const Quota &quota : owner.record->quotas) {
        Account &own = m_accounts[size_t(accountOf(member, quota.flavor, quota.resource))];
        own.nominal = quota.nominal.value_or(Quantity());
        own.used = quota.used.value_or(Quantity());
        own.isUseKnown = !owner.isQueue || quota.used;
        own.borrowingLimit = quota.borrowingLimit;
        own.lendingLimit = quota.lendingLimit;
        if (quota.unpreemptible)
            m_accounts[size_t(accountOf(member, unpreemptible, quota.resource))].used = *quota.unpreemptible;
    }
}

/// Adds up quota and use from the queues to `member`. A member first uses the quota that it keeps back, and
/// then draws on its parent, to which it has lent the rest.
void QuotaLedger::sumUp(Index member)
{
    const Member &owner = this->member(member);
    for (Index index = owner.firstAccount; index < owner.endOfAccounts; ++index) {
        Account &own = m_accounts[size_t(index)];
        own.quota = own.nominal;
        own.used = owner.isQueue ? own.used : Quantity();
    }
    for (const Index child : owner.children)
        sumUp(child);
    for (Index index = owner.firstAccount; index < owner.endOfAccounts; ++index) {
        Account &own = m_accounts[size_t(index)];
        own.kept = own.lendingLimit ? own.quota.beyond(*own.lendingLimit) : Quantity();
        if (own.parent == none)
            continue;
        Account &above = m_accounts[size_t(own.parent)];
        above.quota += own.quota - own.kept;
        above.used += own.used.beyond(own.kept);
        above.isUseKnown &= own.isUseKnown;
    }
}

void QuotaLedger::handDown(Index member)
{
    const Member &owner = this->member(member);
    for (Index index = owner.firstAccount; index < owner.endOfAccounts; ++index) {
        Account &own = m_accounts[size_t(index)];
        own.most = own.parent == none ? own.quota : own.kept + account(own.parent).most;
        if (own.parent != none && own.borrowingLimit)
            own.most = std::min(own.most, own.quota + *own.borrowingLimit);
    }
    if (owner.children.empty())
        return;

    // A slot that no member below this cohort lists still counts, with what the nearest cohort above could
    // get of it.
    QHash<Index, double> lendable;
    const Member &root = this->member(rootOf(member));
    for (Index ofRoot = root.firstAccount; ofRoot < root.endOfAccounts; ++ofRoot) {
        Index nearest = none;
        for (Index above = member; nearest == none; above = this->member(above).parent)
            nearest = accountOf(above, account(ofRoot).slot);
        lendable[account(nearest).resource] += account(nearest).most.approximately();
    }
    for (const Index child : owner.children) {
        for (Index index = this->member(child).firstAccount; index < this->member(child).endOfAccounts;
             ++index)
            m_accounts[size_t(index)].lendable = lendable.value(account(index).resource);
        handDown(child);
    }
}

void QuotaLedger::balance()
{
    m_shares.assign(members().size(), -1);
    for (Index index = 0; index < std::ssize(members()); ++index) {
        if (member(index).parent == none) {
            sumUp(index);
            handDown(index);
        }
    }
}

LedgerIndex QuotaLedger::rootOf(Index member) const
{
    while (this->member(member).parent != none)
        member = this->member(member).parent;
    return member;
}

LedgerIndex QuotaLedger::accountOf(Index member, Index slot) const
{
    if (member == none)
        return none;
    const auto end = m_accounts.begin() + this->member(member).endOfAccounts;
    const auto found = std::ranges::lower_bound(m_accounts.begin() + this->member(member).firstAccount, end,
                                                slot, {}, &Account::slot);
    return found != end && found->slot == slot ? Index(found - m_accounts.begin()) : none;
}

LedgerIndex QuotaLedger::accountOf(Index member, const QString &flavor, const QString &resource) const
{
    const std::vector<Slot> &all = m_layout->allSlots;
    const Slot wanted{resource, flavor};
    const auto found = std::lower_bound(all.begin(), all.end(), wanted);
    return found != all.end() && *found == wanted ? accountOf(member, Index(found - all.begin())) : none;
}

Quantity QuotaLedger::available(Index account) const
{
    const auto reachOf = [this](const auto &self, const Account &own) -> Quantity {
        if (own.parent == none)
            return own.quota - own.used;
        Quantity fromParent = self(self, this->account(own.parent));
        if (own.borrowingLimit)
            fromParent =
                std::min(fromParent, own.quota - own.kept + *own.borrowingLimit - own.used.beyond(own.kept));
        return own.keptAndUnused() + fromParent;
    };
    return std::max(reachOf(reachOf, this->account(account)), Quantity());
}

QuotaLedger::Index QuotaLedger::rootAccountOf(Index account) const
{
    while (this->account(account).parent != none)
        account = this->account(account).parent;
    return account;
}

bool QuotaLedger::knowsUse(Index account) const
{
    return this->account(rootAccountOf(account)).isUseKnown;
}

double QuotaLedger::borrowedShare(Index member) const
{
    double &share = m_shares[size_t(member)];
    if (share >= 0)
        return share;
    share = 0;
    Quantity borrowed;
    const Member &owner = this->member(member);
    for (Index index = owner.firstAccount; index < owner.endOfAccounts; ++index) {
        const Account &own = account(index);
        if (index > owner.firstAccount && own.resource != account(index - 1).resource)
            borrowed = Quantity();
        if (own.used <= own.quota || own.lendable <= 0)
            continue;
        borrowed += own.used - own.quota;
        share = std::max(share, borrowed.approximately() / own.lendable);
    }
    return share;
}

void QuotaLedger::add(Index account, Quantity amount)
{
    while (account != none && amount != Quantity()) {
        Account &own = m_accounts[size_t(account)];
        const Quantity drawn = own.used.beyond(own.kept);
        own.used += amount;
        m_shares[size_t(own.member)] = -1;
        amount = own.used.beyond(own.kept) - drawn;
        account = own.parent;
    }
}

void QuotaLedger::add(const Debits &debits)
{
    for (const Debit &debit : debits)
        add(debit.account, debit.amount);
}

void QuotaLedger::subtract(const Debits &debits)
{
    for (const Debit &debit : debits)
        add(debit.account, Quantity() - debit.amount);
}

void QuotaLedger::setNominal(Index account, Quantity nominal)
{
    m_accounts[size_t(account)].nominal = nominal;
    balance();
}

} // namespace batchscope
