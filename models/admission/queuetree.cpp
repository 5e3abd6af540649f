#include "models/admission/queuetree.h"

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
    const QStringList cohorts = above(queue);
    if (cohorts.isEmpty())
        return true;
    const bool isInCycle = !m_cohorts.value(cohorts.last()).parent.isEmpty();
    return m_knowsAllQueues && m_knowsAllCohorts && !isInCycle;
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

std::optional<Quantity> QueueTree::mostFor(const QString &queue, const QString &resource) const
{
    if (const auto known = m_most.constFind({queue, resource}); known != m_most.cend())
        return *known;
    const Member member = m_queues.value(queue);
    std::optional<Quantity> most;
    if (m_sharing == Sharing::UpToCeiling) {
        if (const Quota *quota = findQuota(member.quotas, {}, resource))
            most = quota->ceiling;
    } else if (knowsLendersOf(queue)) {
        most = Quantity();
        for (const Quota &quota : member.quotas) {
            if (!most || quota.resource != resource)
                continue;
            const std::optional<Quantity> reach =
                reachOf(member, balanceOf(member, quota), quota, Usage::None);
            most = reach ? std::optional(*most + *reach) : std::nullopt;
        }
    }
    m_most.insert({queue, resource}, most);
    return most;
}

std::optional<Quantity> QueueTree::available(const QString &queue, const QString &flavor,
                                             const QString &resource) const
{
    const Member member = m_queues.value(queue);
    const Quota *quota = findQuota(member.quotas, flavor, resource);
    if (m_sharing == Sharing::UpToCeiling) {
        if (!quota || !quota->ceiling || !quota->used)
            return std::nullopt;
        return atLeastZero(*quota->ceiling - *quota->used);
    }
    if (!knowsLendersOf(queue))
        return std::nullopt;
    const std::optional<Quantity> reach =
        quota ? reachOf(member, balanceOf(member, *quota), *quota, Usage::AsItIs) : Quantity();
    return reach ? std::optional(atLeastZero(*reach)) : std::nullopt;
}

std::optional<Quantity> QueueTree::ownFreeGpus(const QString &queue) const
{
    const Member member = m_queues.value(queue);
    std::optional<Quantity> free;
    for (const Quota &quota : member.quotas) {
        if (quota.nominal && quota.used && isGpuResource(quota.resource.toStdString()))
            free = free.value_or(Quantity()) + atLeastZero(*quota.nominal - *quota.used);
    }
    return free;
}

bool QueueTree::reserve(const QString &queue, const ResourceList &requests)
{
    const Member member = m_queues.value(queue);
    std::vector<std::pair<const Quota *, Quantity>> chosen;
    for (const ResourceList::Entry &wanted : requests) {
        if (std::ranges::count(member.quotas, wanted.name.text(), &Quota::resource) == 0)
            continue;
        const auto quota = std::ranges::find_if(member.quotas, [&](const Quota &one) {
            return one.resource == wanted.name.text() &&
                   wanted.amount <= available(queue, one.flavor, one.resource).value_or(wanted.amount);
        });
        if (quota == member.quotas.end())
            return false;
        chosen.emplace_back(&*quota, wanted.amount);
    }
    for (const auto &[quota, amount] : chosen)
        addUse(queue, quota->flavor, quota->resource, amount);
    return true;
}

void QueueTree::release(const QString &queue, const QuotaUse &use)
{
    for (const auto &[flavor, amounts] : use.asKeyValueRange()) {
        for (const auto &[name, amount] : amounts)
            addUse(queue, flavor, name.text(), Quantity() - amount);
    }
}

void QueueTree::addUse(const QString &queue, const QString &flavor, const QString &resource, Quantity amount)
{
    const auto member = m_queues.find(queue);
    if (member == m_queues.end())
        return;
    m_balances.clear();
    for (Quota &quota : member->quotas) {
        if (quota.used && quota.flavor == flavor && quota.resource == resource)
            quota.used = atLeastZero(*quota.used + amount);
    }
}

} // namespace batchscope
