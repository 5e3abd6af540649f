#include "widgets/pages/nodes/gpurows.h"

#include "models/support/format.h"
#include "widgets/kit/theme.h"

#include <algorithm>
#include <span>

namespace batchscope {

namespace {

using Card = NodeDetail::Card;

/// Null for a pod that is not known to be on the node.
const NodeDetail::Resident *residentNamed(const QString &pod, const NodeDetail &detail)
{
    const auto found = std::ranges::find(detail.residents, pod, &NodeDetail::Resident::pod);
    return found == detail.residents.end() ? nullptr : &*found;
}

std::optional<Drilldown> linkToJobOf(const QStringList &pods, const NodeDetail &detail)
{
    for (const QString &pod : pods) {
        if (const NodeDetail::Resident *resident = residentNamed(pod, detail);
            resident && !resident->jobUid.isEmpty())
            return Drilldown::toJob(resident->jobUid, resident->job);
    }
    return std::nullopt;
}

std::optional<Tone> toneOfGpu(const GpuDevice &device, const NodeHealth &health)
{
    const auto problem = std::ranges::find(health.problems, device.card(), &NodeProblem::device);
    return device.card().isEmpty() || problem == health.problems.end()
               ? std::nullopt
               : std::optional(toneOf(problem->severity));
}

TwoLineList::Row rowOfReading(const GpuDevice &device, const NodeRow &node, const NodeDetail &detail)
{
    const auto bytes = [](std::optional<double> amount) {
        return amount ? formatBytes(*amount) : unknownMark();
    };
    const QStringList holders = device.jobs.isEmpty() ? device.pods : device.jobs;
    const QString name =
        device.isWholeNode || device.pods.contains(device.name) ? tr("GPUs") : tr("GPU %1").arg(device.name);
    QStringList parts{device.memoryUsed
                          ? tr("%1 of %2 memory").arg(bytes(device.memoryUsed), bytes(device.memoryTotal))
                          : tr("Memory not read"),
                      device.model};
    parts.removeAll(QString());
    return {holders.isEmpty()
                ? name
                : tr("%1 · %2").arg(name, holders.size() > 1 ? tr("shared by %1").arg(shortList(holders))
                                                             : holders.first()),
            parts.join(u" · "_s), formatPercent(device.utilization), toneOfGpu(device, node.health),
            linkToJobOf(device.pods, detail)};
}

TwoLineList::Row rowOfTenant(const Card::Tenant &tenant, const QString &card, const NodeDetail &detail)
{
    const QString share = tenant.share == 1 ? tr("all")
                          : tenant.share    ? formatShare(100 * *tenant.share)
                                            : tr("a part");
    QString holding =
        (tenant.isPod ? tr("Holds %1 of %2") : tr("A claim that no pod here uses holds %1 of %2"))
            .arg(share, card);
    if (!tenant.part.isEmpty())
        holding += tr(", as %1").arg(tenant.part);
    return {u"↳ "_s + tenant.name, holding, {}, std::nullopt, linkToJobOf({tenant.name}, detail)};
}

QString stateOf(const Card &card, bool knowsTenants)
{
    if (card.isTainted)
        return tr("tainted");
    return !knowsTenants ? tr("holders unknown") : card.tenants.empty() ? tr("not held") : QString();
}

/// `reading` is null where no exporter has read the card as a whole.
void addCard(std::vector<TwoLineList::Row> &rows, const Card &card, const GpuDevice *reading,
             const NodeRow &node, const NodeDetail &detail)
{
    const QString name = reading ? tr("GPU %1").arg(reading->name) : card.name;
    const bool hasOneHolder =
        card.tenants.size() == 1 && card.tenants.front().share == 1 && card.tenants.front().isPod;
    TwoLineList::Row row =
        reading ? rowOfReading(*reading, node, detail) : TwoLineList::Row{name, card.model};
    const NodeDetail::Resident *holder =
        hasOneHolder ? residentNamed(card.tenants.front().name, detail) : nullptr;
    QStringList title{name, stateOf(card, detail.knowsTenants),
                      holder                 ? (holder->job.isEmpty() ? holder->pod : holder->job)
                      : card.tenants.empty() ? QString()
                                             : countOf(std::ssize(card.tenants), "tenant", "tenants")};
    title.removeAll(QString());
    row.title = title.join(u" · "_s);
    row.link = holder ? linkToJobOf({holder->pod}, detail) : std::nullopt;
    if (card.isTainted && !row.dot)
        row.dot = Tone::Warning;
    rows.push_back(row);
    for (const Card::Tenant &tenant : holder ? std::span<const Card::Tenant>() : card.tenants)
        rows.push_back(rowOfTenant(tenant, name, detail));
}

} // namespace

std::vector<TwoLineList::Row> gpuRows(const NodeRow &node, const std::optional<NodeDetail> &detail)
{
    const NodeDetail known = detail.value_or(NodeDetail());
    std::vector<GpuDevice> readings = node.readings ? node.readings->devices : std::vector<GpuDevice>();
    std::vector<TwoLineList::Row> rows;
    for (const Card &card : known.cards) {
        const auto reading = std::ranges::find_if(readings, [&](const GpuDevice &device) {
            // KAI does not say which card a group of pods shares. Such a card has no UUID, so find its
            // reading by its first tenant.
            const bool isSame = card.uuid.isEmpty()
                                    ? !card.tenants.empty() && device.pods.contains(card.tenants.front().name)
                                    : device.uuid == card.uuid;
            return isSame && device.migSlices == 0;
        });
        addCard(rows, card, reading == readings.end() ? nullptr : &*reading, node, known);
        if (reading != readings.end())
            readings.erase(reading);
    }
    for (const GpuDevice &device : readings)
        rows.push_back(rowOfReading(device, node, known));
    if (!node.readings && node.hasDevices())
        rows.push_back({tr("No recent reading"), tr("See dcgm-exporter under Sources.")});
    return rows;
}

} // namespace batchscope
