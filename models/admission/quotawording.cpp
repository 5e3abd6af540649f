#include "models/admission/quotawording.h"

#include "models/admission/amounts.h"
#include "models/support/format.h"

namespace batchscope {

QString labelOf(const Quota &quota)
{
    const QString resource = quota.resource == u"nvidia.com/gpu" ? tr("GPUs")
                             : quota.resource == u"cpu"          ? tr("CPU")
                                                                 : quota.resource;
    return plainLine(quota.flavor.isEmpty() ? resource : quota.flavor + u' ' + resource);
}

QString describeUse(const QueueQuota &quota)
{
    const auto text = [resource = ResourceName(quota.resource)](Quantity amount) {
        return formatAmount(resource, amount);
    };
    QStringList parts{quota.used ? tr("%1 in use").arg(text(*quota.used)) : tr("use unknown"),
                      quota.nominal
                          ? (quota.ceiling == quota.nominal ? tr("quota and limit %1") : tr("quota %1"))
                                .arg(text(*quota.nominal))
                      : quota.isUnlimited ? tr("unlimited quota")
                                          : tr("no quota set")};
    if (quota.ceiling && quota.ceiling != quota.nominal)
        parts.append(tr("limit %1").arg(text(*quota.ceiling)));
    if (quota.borrowed > Quantity())
        parts.append(tr("%1 borrowed").arg(text(*quota.borrowed)));
    if (quota.loan)
        parts.append(tr("%1 lent").arg(text(quota.loan->amount)));
    return parts.join(u", ");
}

QString describeBorrowers(const Loan &loan)
{
    return plainLine((loan.borrowers.size() == 1 ? tr("the queue %1 borrows") : tr("the borrowers are %1"))
                         .arg(shortList(loan.borrowers, 4)));
}

QString describeLoan(const Loan &loan, const ResourceName &resource)
{
    const QString lent = tr("The queue has lent %1 of its own quota to its cohort, where %2.");
    const std::array returns{
        tr("It cannot take that back by preemption, because its reclaimWithinCohort is Never."),
        tr("A job that fits its own quota may take that back, by preempting borrowers' jobs of lower "
           "priority."),
        tr("A job that fits its own quota may take that back, by preempting borrowers' jobs.")};
    return plainLine(lent.arg(describeAmount(resource, loan.amount), describeBorrowers(loan))) + u' ' +
           returns.at(size_t(loan.reclaim));
}

} // namespace batchscope
