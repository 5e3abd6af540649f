#include "widgets/pages/nodes/nodedetailcard.h"

#include "models/support/format.h"
#include "widgets/kit/controls.h"

#include <QFormLayout>

#include <algorithm>

namespace batchscope {

namespace {

using Row = TwoLineList::Row;
enum Section { Pods, Jobs, Gpus, Conditions };

/// One pod, or one job's pods on this node.
struct Share {
    QString name;
    int pods = 0;
    LoadWindow::Load asked;
    double gpus = 0;
    std::optional<LoadWindow::Load> used = LoadWindow::Load();
};

std::vector<Row> shareRows(const NodeDetail &detail, bool byJob)
{
    std::vector<Share> shares;
    for (const auto &[pod, job, asked, gpus, usage] : detail.residents) {
        const QString name = byJob ? job : pod;
        if (name.isEmpty())
            continue;
        const auto known = std::ranges::find(shares, name, &Share::name);
        Share &share = known == shares.end() ? shares.emplace_back(Share{name}) : *known;
        ++share.pods;
        share.asked.cores += asked.cores;
        share.asked.bytes += asked.bytes;
        share.gpus += gpus;
        share.used = share.used && usage ? std::optional(LoadWindow::Load{share.used->cores + usage->cores,
                                                                          share.used->bytes + usage->bytes})
                                         : std::nullopt;
    }
    std::vector<Row> rows;
    if (!detail.usageProblem.isEmpty())
        rows.push_back({tr("Pods' usage is missing"), detail.usageProblem, {}, Tone::Fault});
    for (const auto &[name, pods, asked, gpus, used] : shares) {
        QStringList tags{byJob ? countOf(pods, "pod", "pods") : QString(),
                         gpus > 0 ? (gpus == 1 ? tr("%1 GPU") : tr("%1 GPUs")).arg(formatDecimal(gpus))
                                  : QString()};
        tags.removeAll(QString());
        const QString cores = formatDecimal(asked.cores);
        const QString bytes = formatBytes(asked.bytes);
        const QString usage =
            used ? tr("Uses %1 of %2 cores, %3 of %4 asked")
                       .arg(formatDecimal(used->cores), cores, formatBytes(used->bytes), bytes)
                 : tr("Usage unknown · asks for %1 cores, %2").arg(cores, bytes);
        rows.push_back({name, usage, tags.join(u" · "_s)});
    }
    return rows;
}

std::vector<Row> gpuRows(const NodeRow &node)
{
    if (!node.readings)
        return node.hasDevices()
                   ? std::vector<Row>{{tr("No recent reading"), tr("See dcgm-exporter under Sources.")}}
                   : std::vector<Row>();
    std::vector<Row> rows;
    for (const GpuDevice &device : node.readings->devices) {
        const auto bytes = [](std::optional<double> amount) {
            return amount ? formatBytes(*amount) : unknownMark();
        };
        const QStringList holders = device.jobs.isEmpty() ? device.pods : device.jobs;
        const QString name = device.isWholeNode || device.pods.contains(device.name)
                                 ? tr("GPUs")
                                 : tr("GPU %1").arg(device.name);
        rows.push_back({holders.isEmpty() ? name : tr("%1 · %2").arg(name, shortList(holders)),
                        tr("%1 of %2 memory · %3")
                            .arg(bytes(device.memoryUsed), bytes(device.memoryTotal),
                                 device.model.isEmpty() ? unknownMark() : device.model),
                        formatPercent(device.utilization)});
    }
    return rows;
}

} // namespace

NodeDetailCard::NodeDetailCard(Fetch fetch)
    : DetailCard(u"nodeDetail"_s, {tr("Pods"), tr("Jobs"), tr("GPUs"), tr("Conditions")}),
      m_fetch(std::move(fetch)),
      m_detail([this] { fill(); }),
      m_readings(new QFormLayout)
{
    m_readings->setHorizontalSpacing(10);
    m_readings->setVerticalSpacing(5);
    addToAbout(m_readings);
}

void NodeDetailCard::setNode(const NodeRow *node, Timestamp now)
{
    m_node = node ? std::optional(*node) : std::nullopt;
    m_now = now;
    const QString name = node ? node->name : QString();
    m_detail.follow(name, [&] { return m_fetch(name); }, 15s);
    if (!node)
        return;

    std::vector<Reading> readings = describeLoad(*node);
    if (node->load)
        readings.insert(readings.begin(),
                        {tr("Load"), tr("%1 (%2)").arg(capitalised(keyOf(*node->load)), node->loadBasis())});
    for (const Taint &taint : node->taints)
        readings.push_back(
            {tr("Taint"),
             plainLine(tr("%1:%2").arg(taint.value.isEmpty() ? taint.key : taint.key + u'=' + taint.value,
                                       taint.effect))});
    setAbout(name, {node->pool, node->condition()}, {});
    showReadings(readings);
    fill();
}

void NodeDetailCard::showReadings(const std::vector<Reading> &readings)
{
    while (m_readings->rowCount() > std::ssize(readings))
        m_readings->removeRow(0);
    while (m_readings->rowCount() < std::ssize(readings))
        m_readings->addRow(makeLabel({}, "muted"), new ElidedLabel);
    for (int row = 0; const auto &[name, value] : readings) {
        const auto label = [&](QFormLayout::ItemRole role) {
            return static_cast<QLabel *>(m_readings->itemAt(row, role)->widget());
        };
        label(QFormLayout::LabelRole)->setText(name);
        label(QFormLayout::FieldRole)->setText(value);
        ++row;
    }
}

std::optional<std::vector<Row>> NodeDetailCard::rowsIn(int section) const
{
    if (!m_node)
        return std::nullopt;
    if (section == Gpus)
        return gpuRows(*m_node);
    if (section != Conditions)
        return m_detail.answer() ? std::optional(shareRows(*m_detail.answer(), section == Jobs))
                                 : std::nullopt;
    std::vector<Row> rows;
    for (const NodeCondition &condition : m_node->conditions)
        rows.push_back({tr("%1: %2").arg(condition.type, condition.status), condition.message,
                        condition.since ? tr("for %1").arg(formatAge(m_now - *condition.since)) : QString(),
                        condition.isWell() ? Tone::Good : Tone::Fault});
    return rows;
}

} // namespace batchscope
