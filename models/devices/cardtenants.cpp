#include "models/devices/cardtenants.h"

#include "models/devices/devicestock.h"
#include "models/devices/holdings.h"
#include "models/support/format.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace batchscope {

namespace {

using Tenant = TenantedCard::Tenant;

std::vector<Tenant> tenantsThrough(const ClaimRecord &claim, const Grant &grant, const NodeSum &pods,
                                   const Snapshot &snapshot)
{
    QList<const PodRecord *> users = pods.residents;
    users.removeIf([&](const PodRecord *pod) { return !allocatedClaimsOf(*pod, snapshot).contains(&claim); });
    if (users.isEmpty())
        users.append(nullptr);
    std::vector<Tenant> tenants;
    tenants.reserve(size_t(users.size()));
    for (const PodRecord *pod : std::as_const(users))
        tenants.push_back({pod, claim.qualifiedName(), grant.device->traits->profile,
                           grant.cards ? std::optional(*grant.cards / double(users.size())) : std::nullopt});
    return tenants;
}

void addPublishedCards(std::vector<TenantedCard> &cards, const QString &node, const Snapshot &snapshot)
{
    const DeviceStock stock(snapshot, node);
    std::map<qsizetype, TenantedCard> byCard;
    QHash<const Device *, TenantedCard *> byDevice;
    for (qsizetype index = 0; const DeviceStock::Item &item : stock.items()) {
        const Device &device = *item.device;
        // A partition whose card is not known is listed as a card of its own.
        const qsizetype key = item.card < 0 ? index : item.card;
        ++index;
        if (device.traits->type == DeviceType::Other)
            continue;
        const auto [entry, isNew] =
            byCard.try_emplace(key, TenantedCard{device.name.section(u"-mig-"_s, 0, 0), device.cardUuid(),
                                                 device.traits->model});
        entry->second.isTainted |= item.isTainted;
        byDevice.insert(&device, &entry->second);
    }
    for (const ClaimRecord *claim : stock.claims()) {
        for (const Grant &grant : grantsOf(*claim, snapshot)) {
            if (TenantedCard *card = byDevice.value(grant.device))
                std::ranges::move(tenantsThrough(*claim, grant, snapshot.pods.totals().on(node), snapshot),
                                  std::back_inserter(card->tenants));
        }
    }
    std::ranges::move(byCard | std::views::values, std::back_inserter(cards));
}

void addSharedCards(std::vector<TenantedCard> &cards, const QString &name, const Snapshot &snapshot)
{
    const NodeRecord *node = snapshot.nodes.totals().byName.value(name);
    std::vector<std::pair<QString, TenantedCard>> byKey;
    for (const RegisteredCard &card : node ? node->registeredCards : QList<RegisteredCard>())
        byKey.emplace_back(card.uuid, TenantedCard{.uuid = card.uuid, .model = card.model});
    QList<const PodRecord *> pods = snapshot.pods.totals().on(name).residents;
    pods.removeIf([](const PodRecord *pod) { return !pod->shares(); });
    std::ranges::sort(pods, {}, &PodRecord::qualifiedName);
    for (const PodRecord *pod : std::as_const(pods)) {
        for (const CardPart &part : pod->shares()->parts) {
            const auto known = std::ranges::find(byKey, part.card, &std::pair<QString, TenantedCard>::first);
            TenantedCard &card =
                (known == byKey.end() ? byKey.emplace_back(part.card, TenantedCard()) : *known).second;
            if (pod->shares()->isPlaceholder)
                card.placeholder = pod->qualifiedName();
            else
                card.tenants.push_back({.pod = pod, .cards = cardsInPart(part, *pod, node)});
        }
    }
    for (qint64 number = 1; TenantedCard & card : byKey | std::views::values) {
        card.name = tr("Shared card %1").arg(formatCount(number++));
        cards.push_back(std::move(card));
    }
}

} // namespace

std::vector<TenantedCard> tenantedCardsOn(const QString &node, const Snapshot &snapshot)
{
    std::vector<TenantedCard> cards;
    if (snapshot.dra.slices.totals().byNode.contains(node))
        addPublishedCards(cards, node, snapshot);
    addSharedCards(cards, node, snapshot);
    return cards;
}

} // namespace batchscope
