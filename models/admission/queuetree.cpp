#include "models/admission/queuetree.h"

#include <ranges>
#include <set>

namespace batchscope {

namespace {

const Quota *findQuota(const QList<Quota> &quotas, const QString &flavor, const QString &resource)
{
    const auto found = std::ranges::find_if(
        quotas, [&](const Quota &one) { return one.flavor == flavor && one.resource == resource; });
    return found == quotas.end() ? nullptr : &*found;
}

Quantity atLeastZero(Quantity amount)
{
    return std::max(amount, Quantity());
}

} // namespace

QueueTree::QueueTree(const Snapshot &snapshot, const SchedulerState &scheduler, Sharing sharing)
    : m_sharing(sharing),
      m_flavors(&scheduler.flavors.totals()),
      m_localQueueSource(&snapshot.source(scheduler.info.localQueueSource)),
      m_knowsAllQueues(snapshot.source(scheduler.info.queueSource).coverage == Coverage::All),
      m_knowsAllCohorts(snapshot.source(scheduler.info.cohortSource).coverageOf({}) == Coverage::All)
{
    const auto fill = [](Member &member, const QueueRecord &record) {
        member.record = &record;
        member.parent = record.parent;
        member.quotas = {record.quotas.begin(), record.quotas.end()};
    };
    for (const auto &local : scheduler.localQueues.records())
        m_localQueues.insert({local->namespaceName, local->name}, local.get());
    for (const auto &queue : scheduler.queues.records()) {
        fill(m_queues[queue->name], *queue);
        m_queues[queue->name].isQueue = true;
        if (sharing == Sharing::ThroughCohorts && !queue->parent.isEmpty())
            m_cohorts[queue->parent].queuesBelow.append(queue->name);
    }
    for (const auto &cohort : scheduler.cohorts.records()) {
        fill(m_cohorts[cohort->name], *cohort);
        if (!cohort->parent.isEmpty())
            m_cohorts[cohort->parent].cohortsBelow.append(cohort->name);
    }
    QSet<QString> parents;
    for (const auto &queue : scheduler.queues.records())
        parents.insert(queue->parent);
    for (const auto &queue : scheduler.queues.records()) {
        for (const Quota &quota : queue->quotas) {
            if (quota.guaranteed > Quantity() && !parents.contains(queue->name))
                m_guarantees[quota.resource] += quota.guaranteed;
        }
    }
}

void QueueTree::promise(const QString &queue, const ResourceList &amounts)
{
    m_promisedInAll += amounts;
    for (const QString &name : QStringList{queue} + above(queue))
        m_promised[name] += amounts;
}

const QueueRecord *QueueTree::queue(const QString &name) const
{
    const auto member = m_queues.constFind(name);
    return member == m_queues.cend() ? nullptr : member->record;
}

const QueueRecord *QueueTree::localQueue(const QString &namespaceName, const QString &name) const
{
    return m_localQueues.value({namespaceName, name});
}

bool QueueTree::knowsLocalQueuesIn(const QString &namespaceName) const
{
    return m_localQueueSource->coverage != Coverage::None && m_localQueueSource->knows(namespaceName);
}

QStringList QueueTree::above(const QString &queue) const
{
    const QHash<QString, Member> &parents = m_sharing == Sharing::ThroughCohorts ? m_cohorts : m_queues;
    QStringList chain;
    // A cycle of parents ends where it repeats.
    for (QString name = m_queues.value(queue).parent; !name.isEmpty() && !chain.contains(name);
         name = parents.value(name).parent)
        chain.append(name);
    return chain;
}

bool QueueTree::isBelowCycle(const QString &queue) const
{
    const QStringList cohorts = above(queue);
    return !cohorts.isEmpty() && !m_cohorts.value(cohorts.last()).parent.isEmpty();
}

bool QueueTree::sharesQuota(const QString &one, const QString &other) const
{
    if (one == other || m_sharing == Sharing::UpToCeiling)
        return true;
    const QStringList cohorts = above(one);
    return !cohorts.isEmpty() && above(other).endsWith(cohorts.last());
}

bool QueueTree::knowsLendersOf(const QString &queue) const
{
    const QueueRecord *record = this->queue(queue);
    if (!record || !record->problem.isEmpty())
        return false;
    return record->parent.isEmpty() || (m_knowsAllQueues && m_knowsAllCohorts && !isBelowCycle(queue));
}

QueueTree::Balance QueueTree::balanceOf(const Member &member, const Quota &like) const
{
    Balance balance;
    const Quota *own = findQuota(member.quotas, like.flavor, like.resource);
    balance.isQuotaKnown = !member.record || member.record->problem.isEmpty();
    if (own) {
        balance.quota = own->nominal.value_or(Quantity());
        balance.used = own->used.value_or(Quantity());
        balance.isUseKnown = !member.isQueue || own->used.has_value();
        balance.borrowingLimit = own->borrowingLimit;
    }
    const auto addBelow = [&](const Balance &theirs) {
        balance.isQuotaKnown = balance.isQuotaKnown && theirs.isQuotaKnown;
        balance.quota += theirs.quota - theirs.keptBack;
        balance.used += atLeastZero(theirs.used - theirs.keptBack);
        balance.isUseKnown = balance.isUseKnown && theirs.isUseKnown;
    };
    for (const QString &name : member.queuesBelow)
        addBelow(balanceOf(*m_queues.constFind(name), like));
    for (const QString &name : member.cohortsBelow)
        addBelow(balanceOfCohort(name, like));
    if (own && own->lendingLimit)
        balance.keptBack = atLeastZero(balance.quota - *own->lendingLimit);
    return balance;
}

QueueTree::Balance QueueTree::balanceOfCohort(const QString &name, const Quota &like) const
{
    const std::pair key(name, std::pair(like.flavor, like.resource));
    if (const auto known = m_balances.constFind(key); known != m_balances.cend())
        return *known;
    const Balance balance = balanceOf(*m_cohorts.constFind(name), like);
    m_balances.insert(key, balance);
    return balance;
}

/// A member first uses what it keeps back, and then draws on its parent, to which it has lent the rest.
std::optional<Quantity> QueueTree::reachOf(const Member &member, const Balance &balance, const Quota &like,
                                           Usage usage) const
{
    if (!balance.isQuotaKnown || (usage == Usage::AsItIs && !balance.isUseKnown))
        return std::nullopt;
    const Quantity used = usage == Usage::AsItIs ? balance.used : Quantity();
    if (member.parent.isEmpty())
        return balance.quota - used;

    std::optional<Quantity> fromParent =
        reachOf(*m_cohorts.constFind(member.parent), balanceOfCohort(member.parent, like), like, usage);
    if (!fromParent)
        return std::nullopt;
    if (balance.borrowingLimit) {
        const Quantity lent = balance.quota - balance.keptBack;
        const Quantity drawn = atLeastZero(used - balance.keptBack);
        fromParent = std::min(*fromParent, lent + *balance.borrowingLimit - drawn);
    }
    return atLeastZero(balance.keptBack - used) + *fromParent;
}

std::optional<Quantity> QueueTree::reachFor(const QString &queue, const QString &flavor,
                                            const QString &resource, Usage usage) const
{
    const auto member = m_queues.constFind(queue);
    if (member == m_queues.cend())
        return std::nullopt;
    const Quota *quota = findQuota(member->quotas, flavor, resource);
    if (m_sharing == Sharing::UpToCeiling) {
        if (!quota || !quota->ceiling || usage == Usage::None)
            return quota ? quota->ceiling : std::nullopt;
        return quota->used ? std::optional(atLeastZero(*quota->ceiling - *quota->used)) : std::nullopt;
    }
    if (!knowsLendersOf(queue))
        return std::nullopt;
    const std::optional<Quantity> reach =
        quota ? reachOf(*member, balanceOf(*member, *quota), *quota, usage) : Quantity();
    return reach ? std::optional(atLeastZero(*reach)) : std::nullopt;
}

std::optional<Quantity> QueueTree::mostFor(const QString &queue, const QString &flavor,
                                           const QString &resource) const
{
    return reachFor(queue, flavor, resource, Usage::None);
}

std::optional<Quantity> QueueTree::available(const QString &queue, const QString &flavor,
                                             const QString &resource) const
{
    return reachFor(queue, flavor, resource, Usage::AsItIs);
}

QStringList QueueTree::borrowersBeside(const QString &queue, const Quota &like) const
{
    const QStringList cohorts = above(queue);
    if (cohorts.isEmpty())
        return {};
    const CohortFlavorAndResource key(cohorts.last(), {like.flavor, like.resource});
    if (const auto known = m_borrowers.constFind(key); known != m_borrowers.cend())
        return *known;

    std::set<std::pair<Quantity, QString>, std::greater<>> ranked;
    for (QStringList open{cohorts.last()}; !open.isEmpty();) {
        const Member cohort = m_cohorts.value(open.takeLast());
        open += cohort.cohortsBelow;
        for (const QString &name : cohort.queuesBelow) {
            const Quota *quota = findQuota(m_queues.constFind(name)->quotas, like.flavor, like.resource);
            if (quota && quota->nominal && quota->used > quota->nominal)
                ranked.emplace(*quota->used - *quota->nominal, name);
        }
    }
    QStringList names;
    std::ranges::copy(ranked | std::views::values, std::back_inserter(names));
    return *m_borrowers.insert(key, names);
}

std::shared_ptr<const Loan> QueueTree::loanOf(const QString &queue, const QString &flavor,
                                              const QString &resource) const
{
    const Member member = m_queues.value(queue);
    const Quota *own = findQuota(member.quotas, flavor, resource);
    const std::optional<Quantity> left = available(queue, flavor, resource);
    if (m_sharing != Sharing::ThroughCohorts || !left || !own || !own->nominal || !own->used ||
        *left >= *own->nominal - *own->used)
        return nullptr;
    const Loan loan{*own->nominal - *own->used - *left, borrowersBeside(queue, *own), member.record->reclaim};
    return loan.borrowers.isEmpty() ? nullptr : std::make_shared<const Loan>(loan);
}

QList<ResourceGroup> QueueTree::offersTo(const QString &queue) const
{
    if (const auto known = m_offers.constFind(queue); known != m_offers.cend())
        return *known;
    const QList<Quota> quotas = m_queues.value(queue).quotas;
    QMap<int, ResourceGroup> groups;
    for (const Quota &quota : quotas) {
        ResourceGroup &group = groups[quota.group];
        if (const ResourceName resource(quota.resource); !group.resources.contains(resource))
            group.resources.append(resource);
        if (std::ranges::count(group.flavors, quota.flavor, &FlavorOffer::name) == 0)
            group.flavors.append({quota.flavor, m_flavors->find(quota.flavor)});
    }
    for (ResourceGroup &group : groups) {
        for (FlavorOffer &flavor : group.flavors) {
            for (const ResourceName &resource : std::as_const(group.resources)) {
                flavor.amounts.append({mostFor(queue, flavor.name, resource.text()),
                                       available(queue, flavor.name, resource.text()),
                                       loanOf(queue, flavor.name, resource.text())});
            }
        }
    }
    return *m_offers.insert(queue, groups.values());
}

void QueueTree::reserve(const QString &queue, const QuotaUse &use)
{
    addUse(queue, use, 1);
}

void QueueTree::release(const QString &queue, const QuotaUse &use)
{
    addUse(queue, use, -1);
}

void QueueTree::addUse(const QString &queue, const QuotaUse &use, qint64 sign)
{
    const auto member = m_queues.find(queue);
    if (member == m_queues.end())
        return;
    m_balances.clear();
    m_borrowers.clear();
    m_offers.clear();
    for (Quota &quota : member->quotas) {
        if (quota.used)
            quota.used =
                atLeastZero(*quota.used + use.value(quota.flavor)[ResourceName(quota.resource)].times(sign));
    }
}

} // namespace batchscope
