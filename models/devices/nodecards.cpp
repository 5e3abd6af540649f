#include "models/devices/nodecards.h"

#include "models/cluster/accelerators.h"
#include "models/devices/devicestock.h"
#include "models/devices/holdings.h"
#include "models/support/format.h"
#include "models/support/sums.h"

#include <algorithm>
#include <cmath>

namespace batchscope {

namespace {

/// One vendor's cards as either a device plugin or DRA offers them.
struct Offer {
    double units = 0;
    double whole = 0;
    double taken = 0;
    double tainted = 0; ///< Cards that are tainted and not taken.
    bool isShared = false;
    std::optional<double> physical = 0;
};

struct VendorOffers {
    QString vendor;
    Offer plugin;
    Offer dra;
};

class CardCounter
{
public:
    CardCounter(const NodeRecord &node, const Snapshot &snapshot)
        : m_node(node),
          m_snapshot(snapshot),
          m_pods(snapshot.pods.totals().on(node.name)),
          m_stock(snapshot, node.name)
    {
    }

    NodeCards count();

private:
    VendorOffers &offersOf(QAnyStringView vendor);
    DeviceCount &rowOf(const QString &resource, DeviceKind kind);
    DeviceCount &rowOf(const DeviceTraits &traits);
    void addResources();
    void addResource(const ResourceName &resource, double held);
    void addPublished();
    void addWholeCard(const DeviceStock::Item &item, Offer &offer, DeviceCount &row);
    void addClaims();
    void noteUnreadClaims();
    void addGrant(const Grant &grant);
    void addUp();
    std::optional<double> cardsReadByExporter() const;

    const NodeRecord &m_node;
    const Snapshot &m_snapshot;
    const NodeSum &m_pods;
    const DeviceStock m_stock;
    std::vector<VendorOffers> m_vendors;
    NodeCards m_cards{
        .allocatable = 0, .requested = 0, .physical = 0, .held = 0, .whole = 0, .taken = 0, .free = 0};
    size_t m_pluginRows = 0;
    bool m_knowsClaims = true;
};

VendorOffers &CardCounter::offersOf(QAnyStringView vendor)
{
    const auto known =
        std::ranges::find_if(m_vendors, [&](const VendorOffers &one) { return one.vendor == vendor; });
    return known == m_vendors.end() ? m_vendors.emplace_back(VendorOffers{vendor.toString()}) : *known;
}

DeviceCount &CardCounter::rowOf(const QString &resource, DeviceKind kind)
{
    const auto known = std::ranges::find(m_cards.resources, resource, &DeviceCount::resource);
    return known == m_cards.resources.end()
               ? m_cards.resources.emplace_back(DeviceCount{resource, kind, 0, 0})
               : *known;
}

DeviceCount &CardCounter::rowOf(const DeviceTraits &traits)
{
    if (traits.type == DeviceType::WholeGpu)
        return rowOf(traits.driver, DeviceKind::Whole);
    return rowOf(traits.driver + u'/' + traits.profile,
                 traits.gpuDriver->partType == u"mig" ? DeviceKind::Mig : DeviceKind::Shared);
}

std::optional<double> CardCounter::cardsReadByExporter() const
{
    const std::shared_ptr<const NodeGpus> readings = m_snapshot.gpuReadings.value(m_node.name);
    if (!readings)
        return std::nullopt;
    QSet<QString> uuids;
    for (const GpuDevice &device : readings->devices)
        uuids.insert(device.uuid);
    uuids.remove(QString());
    return uuids.isEmpty() ? std::nullopt : std::optional(double(uuids.size()));
}

void CardCounter::addResource(const ResourceName &resource, double held)
{
    const std::optional<Quantity> offered = m_node.offered(resource);
    const std::optional<double> allocatable =
        offered ? std::optional(offered->roundedToUnits()) : std::nullopt;
    Offer &offer = offersOf(vendorOf(resource)).plugin;
    if (allocatable == 0 && held <= 0)
        return;
    const DeviceKind kind = unitOf(resource, &m_node).kind;
    m_cards.resources.push_back({resource.text(), kind, allocatable, held});
    offer.isShared |= kind == DeviceKind::Shared;
    if (!resource.isWholeGpu())
        return;
    offer.units += allocatable.value_or(0);
    addKnown(m_cards.requested, held);
    if (kind == DeviceKind::Whole) {
        offer.whole += allocatable.value_or(0);
        offer.taken += held;
    }
}

void CardCounter::addResources()
{
    ResourceList held = m_pods.held;
    if (m_pods.sharers == 0 && m_node.partUnits.isEmpty() && held.devices() == held.gpus()) {
        m_cards.held = held.gpus().roundedToUnits();
    } else {
        for (const PodRecord *pod : m_pods.residents) {
            addKnown(m_cards.held, cardsOutsideClaims(*pod, m_snapshot));
            for (const ResourceName &resource :
                 pod->shares() ? pod->shares()->servedByClaim : QList<ResourceName>())
                held.set(resource, held[resource] - pod->requests[resource]);
        }
    }
    for (const ResourceList::Entry &offered : m_node.allocatable) {
        if (offered.name.isDevice())
            addResource(offered.name, held[offered.name].roundedToUnits());
    }
    // A device plugin that has failed offers nothing, while its pods run on.
    for (const auto &[resource, amount] : held) {
        if (resource.isDevice() && !m_node.allocatable.lists(resource))
            addResource(resource, amount.roundedToUnits());
    }
    for (VendorOffers &offers : m_vendors) {
        const std::optional<qint64> cards = cardsBehindResources(m_node, offers.vendor);
        offers.plugin.physical = cards                   ? std::optional(double(*cards))
                                 : m_vendors.size() == 1 ? cardsReadByExporter()
                                                         : std::nullopt;
    }
    m_pluginRows = m_cards.resources.size();
}

void CardCounter::addWholeCard(const DeviceStock::Item &item, Offer &offer, DeviceCount &row)
{
    // One card may be published twice, as for a virtual machine.
    const auto isTwin = [&](const DeviceStock::Item &other) {
        return other.card == item.card && other.device->traits->type == DeviceType::WholeGpu;
    };
    const auto isAllocated = [&](const DeviceStock::Item &other) {
        return isTwin(other) && other.claims > 0;
    };
    const auto isTainted = [&](const DeviceStock::Item &other) { return isTwin(other) && other.isTainted; };
    const double requested = std::ranges::any_of(m_stock.items(), isAllocated) ? 1 : 0;
    addKnown(row.allocatable, 1.0);
    addKnown(row.requested, requested);
    addKnown(m_cards.requested, requested);
    offer.units = ++offer.whole;
    offer.taken += m_stock.isTaken(item) ? 1 : 0;
    offer.tainted += !m_stock.isTaken(item) && std::ranges::any_of(m_stock.items(), isTainted) ? 1 : 0;
}

void CardCounter::addPublished()
{
    QVarLengthArray<qsizetype, 16> wholeCards;
    for (qsizetype index = 0; const DeviceStock::Item &item : m_stock.items()) {
        const DeviceTraits &traits = *item.device->traits;
        const bool isFirstOfCard = item.card == index++;
        if (traits.type == DeviceType::Other) {
            m_cards.isPartial |= !traits.gpuDriver && soundsLikeAccelerator(traits.driver);
            continue;
        }
        Offer &offer = offersOf(traits.gpuDriver->vendor).dra;
        DeviceCount &row = rowOf(traits);
        m_cards.model = traits.model;
        addKnown(offer.physical, isFirstOfCard ? 1.0 : 0.0);
        if (traits.type == DeviceType::GpuPart) {
            // Partitions that overlap cannot all be had at once.
            addKnown(row.allocatable, traits.overlapsOthers ? std::nullopt : std::optional(1.0));
            addKnown(row.requested, item.claims > 0 ? 1.0 : 0.0);
        } else if (!wholeCards.contains(item.card)) {
            wholeCards.append(item.card);
            addWholeCard(item, offer, row);
        }
    }
    for (const QString &driver : m_stock.incompleteDrivers()) {
        if (const GpuDriver *known = GpuDriver::named(driver)) {
            offersOf(known->vendor).dra.physical.reset();
            m_cards.isPartial = true;
        }
    }
}

void CardCounter::addGrant(const Grant &grant)
{
    addKnown(m_cards.held, grant.cards);
    const GpuDriver &driver = *GpuDriver::named(grant.allocated->driver());
    if (grant.device) {
        // It is not known which card a virtual function is on.
        if (grant.device->card().isEmpty())
            offersOf(driver.vendor).dra.taken += grant.cards.value_or(1);
        return;
    }
    // The device is held, although it is no longer published.
    if (!m_snapshot.dra.slices.totals().byPool.contains(grant.allocated->pool)) {
        offersOf(driver.vendor).dra.physical.reset();
        m_cards.isPartial = true;
    }
    if (!grant.type) {
        m_knowsClaims = false;
    } else if (grant.type == DeviceType::WholeGpu) {
        addKnown(rowOf(driver.name, DeviceKind::Whole).requested, 1.0);
        addKnown(m_cards.requested, 1.0);
    }
}

void CardCounter::addClaims()
{
    QList<const ClaimRecord *> claims = m_stock.claims();
    for (const PodRecord *pod : m_pods.sharers > 0 ? m_pods.residents : QList<const PodRecord *>()) {
        for (const ClaimRecord *claim : allocatedClaimsOf(*pod, m_snapshot)) {
            if (!claims.contains(claim))
                claims.append(claim);
        }
    }
    for (const ClaimRecord *claim : std::as_const(claims)) {
        for (const Grant &grant : grantsOf(*claim, m_snapshot)) {
            if (grant.device ? grant.device->node == m_node.name : m_stock.covers(*grant.allocated))
                addGrant(grant);
        }
    }
}

/// Marks the figures that unreadable claims leave unknown. Without the claims, it is unknown who holds the
/// node's DRA devices. Without the slices too, any claim may be for a GPU.
void CardCounter::noteUnreadClaims()
{
    const bool publishesGpus = m_cards.resources.size() > m_pluginRows;
    const auto hasClaims = [](const PodRecord *pod) {
        return pod->shares() && (!pod->shares()->claims.empty() || !pod->shares()->extendedClaim.isEmpty());
    };
    // A rule that cannot be read may taint cards that seem free.
    m_cards.isPartial |=
        publishesGpus && m_snapshot.source(sources::deviceTaintRules).coverageOf({}) != Coverage::All;
    if ((!publishesGpus && m_pods.sharers == 0) || knowsAllClaims(m_snapshot))
        return;
    if (publishesGpus) {
        m_knowsClaims = false;
    } else if (m_snapshot.source(sources::deviceSlices).coverageOf({}) != Coverage::All &&
               std::ranges::any_of(m_pods.residents, hasClaims)) {
        m_knowsClaims = false;
        m_cards.physical.reset();
    }
}

/// Adds up the vendors. If both a plugin and DRA offer a vendor's cards, the cards are counted once.
void CardCounter::addUp()
{
    for (const auto &[vendor, plugin, dra] : m_vendors) {
        const double whole = plugin.isShared ? plugin.whole : std::max(plugin.whole, dra.whole);
        const double taken = plugin.taken + (plugin.isShared ? 0 : std::ceil(dra.taken));
        addKnown(m_cards.allocatable, std::max(plugin.units, dra.units));
        addKnown(m_cards.physical, plugin.physical && dra.physical ? std::max(plugin.physical, dra.physical)
                                   : dra.physical > 0              ? dra.physical
                                                                   : std::nullopt);
        addKnown(m_cards.whole, whole);
        addKnown(m_cards.taken, taken);
        addKnown(m_cards.free, std::max(whole - taken - dra.tainted, 0.0));
    }
}

NodeCards CardCounter::count()
{
    addResources();
    addPublished();
    addClaims();
    noteUnreadClaims();
    addUp();

    const Source &pods = m_snapshot.source(sources::pods);
    const bool knowsPods = pods.coverage == Coverage::All && !pods.lacksObjects && m_pods.unreadable == 0;
    for (size_t row = 0; row < m_cards.resources.size(); ++row) {
        if (!(row < m_pluginRows ? knowsPods : m_knowsClaims))
            m_cards.resources[row].requested.reset();
    }
    if (!knowsPods || !m_knowsClaims)
        m_cards.requested = m_cards.held = m_cards.taken = m_cards.free = std::nullopt;
    if (!m_node.offered(ResourceName::anyGpu()))
        m_cards.allocatable = m_cards.physical = m_cards.whole = m_cards.free = std::nullopt;
    if (!m_node.takesPods())
        m_cards.free = 0;
    if (m_node.isVirtual)
        m_cards.physical = m_cards.free = std::nullopt;
    m_cards.isPartial |= !m_knowsClaims;
    return std::move(m_cards);
}

} // namespace

QString DeviceCount::describe() const
{
    const QString name = kind == DeviceKind::Whole ? resource
                         : kind == DeviceKind::Mig ? tr("%1, MIG slices").arg(resource)
                                                   : tr("%1, shared").arg(resource);
    return tr("%1: %2 of %3").arg(name, formatDecimal(requested), formatDecimal(allocatable));
}

bool NodeCards::hasParts() const
{
    return (held && held != requested) || std::ranges::any_of(resources, [](const DeviceCount &one) {
               return one.kind != DeviceKind::Whole;
           });
}

NodeCards cardsOn(const NodeRecord &node, const Snapshot &snapshot)
{
    return CardCounter(node, snapshot).count();
}

} // namespace batchscope
