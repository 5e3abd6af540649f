#include "models/analysis/quotawatch.h"

namespace batchscope {

namespace {

bool tellsTheSame(const FlavorOffer::Amount &one, const FlavorOffer::Amount &other, Quantity needed)
{
    if (one.most != other.most)
        return false;
    if (one.available >= needed && other.available >= needed)
        return true;
    const bool haveSameLoan = one.loan && other.loan ? *one.loan == *other.loan : one.loan == other.loan;
    return one.available == other.available && haveSameLoan;
}

bool tellsTheSame(const ResourceGroup &one, const ResourceGroup &other, const ResourceList &needed)
{
    if (one.resources != other.resources ||
        !std::ranges::equal(one.flavors, other.flavors, {}, &FlavorOffer::name, &FlavorOffer::name))
        return false;
    for (qsizetype flavor = 0; flavor < one.flavors.size(); ++flavor) {
        for (qsizetype i = 0; i < one.resources.size(); ++i) {
            if (!tellsTheSame(one.flavors[flavor].amounts[i], other.flavors[flavor].amounts[i],
                              needed[one.resources[i]]))
                return false;
        }
    }
    return true;
}

} // namespace

void QuotaWatch::add(const QString &queue, const std::optional<ResourceList> &needed, const QueueTree &tree)
{
    auto line = m_lines.find(queue);
    if (line == m_lines.end())
        line = m_lines.insert(queue, {tree.offersTo(queue)});
    if (needed)
        line->mostNeeded.raiseTo(*needed);
    else
        line->knowsNeeds = false;
}

bool QuotaWatch::takeChange(const QString &queue, const QueueTree &tree)
{
    Line &line = m_lines[queue];
    const QList<ResourceGroup> before = std::exchange(line.offers, tree.offersTo(queue));
    return !line.knowsNeeds ||
           !std::ranges::equal(before, std::as_const(line.offers),
                               [&line](const ResourceGroup &one, const ResourceGroup &other) {
                                   return tellsTheSame(one, other, line.mostNeeded);
                               });
}

} // namespace batchscope
