#include "models/admission/queuetree.h"

#include <ranges>
#include <set>

namespace batchscope {

QueueTree::QueueTree(const Snapshot &snapshot, const SchedulerState &scheduler, Sharing sharing)
    : m_sharing(sharing),
      m_ledger(scheduler, sharing == Sharing::ThroughCohorts),
      m_flavors(&scheduler.flavors.totals()),
      m_localQueueSource(&snapshot.source(scheduler.info.localQueueSource)),
      m_knowsAllQueues(snapshot.source(scheduler.info.queueSource).coverage == Coverage::All),
      m_knowsAllCohorts(snapshot.source(scheduler.info.cohortSource).coverageOf({}) == Coverage::All)
{
    for (const auto &local : scheduler.localQueues.records())
        m_localQueues.insert({local->namespaceName, local->name}, local.get());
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
    const QuotaLedger::Index member = m_ledger.queueNamed(name);
    return member == QuotaLedger::none ? nullptr : m_ledger.member(member).record;
}

const QueueRecord *QueueTree::localQueue(const QString &namespaceName, const QString &name) const
{
    return m_localQueues.value({namespaceName, name});
}

bool QueueTree::knowsLocalQueuesIn(const QString &namespaceName) const
{
    return m_localQueueSource->coverage != Coverage::None && m_localQueueSource->knows(namespaceName);
}

QString QueueTree::parentOf(const QString &name, bool isQueue) const
{
    const QuotaLedger::Index member = isQueue ? m_ledger.queueNamed(name) : m_ledger.cohortNamed(name);
    const QueueRecord *record = member == QuotaLedger::none ? nullptr : m_ledger.member(member).record;
    return record ? record->parent : QString();
}

QStringList QueueTree::above(const QString &queue) const
{
    QStringList chain;
    // A cycle of parents ends where it repeats.
    for (QString name = parentOf(queue, true); !name.isEmpty() && !chain.contains(name);
         name = parentOf(name, m_sharing == Sharing::UpToCeiling))
        chain.append(name);
    return chain;
}

bool QueueTree::isBelowCycle(const QString &queue) const
{
    const QuotaLedger::Index member = m_ledger.queueNamed(queue);
    return m_sharing == Sharing::ThroughCohorts && member != QuotaLedger::none &&
           m_ledger.member(member).parent == QuotaLedger::none && !parentOf(queue, true).isEmpty();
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
    return record->parent.isEmpty() ||
           (m_knowsAllQueues && m_knowsAllCohorts && !isBelowCycle(queue) &&
            m_ledger.member(m_ledger.rootOf(m_ledger.queueNamed(queue))).isQuotaKnown);
}

std::optional<Quota> QueueTree::quotaOf(const QString &queue, const QString &flavor,
                                        const QString &resource) const
{
    const QuotaLedger::Index member = m_ledger.queueNamed(queue);
    const QuotaLedger::Index account = m_ledger.accountOf(member, flavor, resource);
    const Quota *stated = account == QuotaLedger::none
                              ? nullptr
                              : findQuota(m_ledger.member(member).record->quotas, flavor, resource);
    if (!stated)
        return std::nullopt;
    Quota quota = m_changedQuotas.value(account, *stated);
    if (quota.used)
        quota.used = m_ledger.account(account).used;
    if (quota.unpreemptible)
        quota.unpreemptible =
            m_ledger.account(m_ledger.accountOf(member, QuotaLedger::unpreemptible, resource)).used;
    return quota;
}

std::optional<Quantity> QueueTree::reachFor(const QString &queue, const QString &flavor,
                                            const QString &resource, bool countsUse) const
{
    if (m_sharing == Sharing::UpToCeiling) {
        const bool mayBorrow = flavor != QuotaLedger::unpreemptible;
        const Quota quota = quotaOf(queue, {}, resource).value_or(Quota());
        const std::optional<Quantity> &bound = mayBorrow ? quota.ceiling : quota.nominal;
        const std::optional<Quantity> &used = mayBorrow ? quota.used : quota.unpreemptible;
        if (!bound || !countsUse)
            return bound;
        return used ? std::optional(bound->beyond(*used)) : std::nullopt;
    }
    if (!knowsLendersOf(queue))
        return std::nullopt;
    const QuotaLedger::Index account = m_ledger.accountOf(m_ledger.queueNamed(queue), flavor, resource);
    if (account == QuotaLedger::none)
        return Quantity();
    if (!countsUse)
        return m_ledger.account(account).most;
    return m_ledger.knowsUse(account) ? std::optional(m_ledger.available(account)) : std::nullopt;
}

std::optional<Quantity> QueueTree::mostFor(const QString &queue, const QString &flavor,
                                           const QString &resource) const
{
    return reachFor(queue, flavor, resource, false);
}

std::optional<Quantity> QueueTree::available(const QString &queue, const QString &flavor,
                                             const QString &resource) const
{
    return reachFor(queue, flavor, resource, true);
}

QStringList QueueTree::borrowersBeside(const QString &queue, const Quota &like) const
{
    const QuotaLedger::Index root = m_ledger.rootOf(m_ledger.queueNamed(queue));
    if (m_ledger.member(root).isQueue)
        return {};
    const CohortFlavorAndResource key(m_ledger.member(root).name, {like.flavor, like.resource});
    if (const auto known = m_borrowers.constFind(key); known != m_borrowers.cend())
        return *known;
    std::set<std::pair<Quantity, QString>, std::greater<>> ranked;
    for (std::vector open{root}; !open.empty();) {
        const QuotaLedger::Member &member = m_ledger.member(open.back());
        open.pop_back();
        open.insert(open.end(), member.children.begin(), member.children.end());
        const Quota quota =
            member.isQueue ? quotaOf(member.name, like.flavor, like.resource).value_or(Quota()) : Quota();
        if (quota.nominal && quota.used && *quota.used > *quota.nominal)
            ranked.emplace(*quota.used - *quota.nominal, member.name);
    }
    QStringList names;
    std::ranges::copy(ranked | std::views::values, std::back_inserter(names));
    return *m_borrowers.insert(key, names);
}

std::shared_ptr<const Loan> QueueTree::loanOf(const QString &queue, const QString &flavor,
                                              const QString &resource) const
{
    const QuotaLedger::Index account = m_ledger.accountOf(m_ledger.queueNamed(queue), flavor, resource);
    if (m_sharing != Sharing::ThroughCohorts || account == QuotaLedger::none ||
        m_ledger.available(account) >= m_ledger.account(account).nominal - m_ledger.account(account).used)
        return nullptr;
    const std::optional<Quota> own = quotaOf(queue, flavor, resource);
    const std::optional<Quantity> left = available(queue, flavor, resource);
    if (!left || !own || !own->nominal || !own->used)
        return nullptr;
    const Loan loan{*own->nominal - *own->used - *left, borrowersBeside(queue, *own),
                    this->queue(queue)->reclaim};
    return loan.borrowers.isEmpty() ? nullptr : std::make_shared<const Loan>(loan);
}

QList<ResourceGroup> QueueTree::offersTo(const QString &queue) const
{
    if (const auto known = m_offers.constFind(queue); known != m_offers.cend())
        return *known;
    const QueueRecord *record = this->queue(queue);
    if (!record)
        return {};
    QMap<int, ResourceGroup> groups;
    for (const Quota &quota : record->quotas) {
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

QuotaLedger &QueueTree::changeLedger()
{
    m_borrowers.clear();
    m_offers.clear();
    return m_ledger;
}

void QueueTree::addUse(const QString &queue, const QuotaUse &use, qint64 sign)
{
    QuotaLedger &ledger = changeLedger();
    for (const QString &name :
         QStringList{queue} + (m_sharing == Sharing::UpToCeiling ? above(queue) : QStringList())) {
        const QuotaLedger::Index member = ledger.queueNamed(name);
        for (const auto &[flavor, amounts] : use.asKeyValueRange()) {
            for (const auto &[resource, amount] : amounts) {
                if (const QuotaLedger::Index account = ledger.accountOf(member, flavor, resource.text());
                    account != QuotaLedger::none)
                    ledger.add(account,
                               std::max(amount.times(sign), Quantity() - ledger.account(account).used));
            }
        }
    }
}

void QueueTree::setNominal(const QString &name, const QString &flavor, const QString &resource,
                           Quantity nominal)
{
    const QuotaLedger::Index member = queue(name) ? m_ledger.queueNamed(name) : m_ledger.cohortNamed(name);
    const QuotaLedger::Index account = m_ledger.accountOf(member, flavor, resource);
    if (account == QuotaLedger::none)
        return;
    if (std::optional<Quota> quota = quotaOf(name, flavor, resource)) {
        quota->nominal = nominal;
        if (quota->ceilingFollows(nominal))
            quota->ceiling = nominal;
        m_changedQuotas.insert(account, *quota);
    }
    changeLedger().setNominal(account, nominal);
}

} // namespace batchscope
