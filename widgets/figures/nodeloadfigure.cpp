#include "widgets/figures/nodeloadfigure.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/figures/tilelayout.h"

#include <QPainter>

#include <map>

namespace batchscope {
namespace {

struct Pool {
    QString name;
    std::vector<const NodeRow *> nodes;
};

std::vector<Pool> poolsOf(const Analysis &analysis, Measure measure)
{
    std::map<QString, std::vector<const NodeRow *>> byName;
    for (const NodeRow &node : analysis.nodes.rows) {
        const bool hasGpus = node.gpu.allocatable > 0;
        if (measure == Measure::Gpu && !hasGpus)
            continue;
        const QString &pool = node.record->pool;
        byName[!pool.isEmpty() ? pool : hasGpus ? tr("With GPUs") : tr("Without GPUs")].push_back(&node);
    }
    std::vector<Pool> pools;
    pools.reserve(byName.size());
    for (auto &[name, nodes] : byName)
        pools.push_back({name, std::move(nodes)});
    std::ranges::stable_sort(pools, std::greater(), [](const Pool &pool) { return pool.nodes.size(); });
    return pools;
}

std::optional<double> percentOf(const NodeRow &node, Measure measure)
{
    if (measure == Measure::Gpu)
        return node.gpu.requestedPercent();
    return (measure == Measure::Cpu ? node.cpu : node.memory).usedPercent();
}

QString explain(const NodeRow &node)
{
    const auto line = [](const QString &name, const Gauge &gauge, QString (*format)(double)) {
        const auto text = [&](std::optional<double> amount) {
            return amount ? format(*amount) : tr("unknown");
        };
        return tr("%1: %2 used (%3), %4 requested, of %5")
            .arg(name, text(gauge.used), formatPercent(gauge.usedPercent()), text(gauge.requested),
                 text(gauge.allocatable));
    };
    QStringList lines{tr("%1 · %2").arg(plainLine(node.record->name), node.condition()),
                      line(tr("Cores"), node.cpu, formatDecimal),
                      line(tr("Memory"), node.memory, formatBytes)};
    if (node.gpu.allocatable > 0) {
        lines.append(tr("GPUs: %1 held, of %2")
                         .arg(node.gpu.requested ? formatDecimal(*node.gpu.requested) : tr("unknown"),
                              formatDecimal(node.gpu.allocatable.value_or(0))));
    }
    return lines.join(u'\n');
}

void drawUnknown(Canvas &canvas, const QRectF &tile)
{
    const double radius = std::min(tile.height() / 5, 5.0);
    canvas.painter().setPen(
        QPen(mix(canvas.theme().card, canvas.theme().muted, 0.55), std::min(1.0, tile.height() / 5)));
    canvas.painter().setBrush(Qt::NoBrush);
    canvas.painter().drawRoundedRect(tile.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
}

/// A cross for a node that is not ready, a slash for a cordoned one.
void drawMark(Canvas &canvas, const QRectF &tile, bool crossed, const QColor &colour)
{
    const double side = std::min(tile.height() * 0.5, 9.0);
    QRectF mark(0, 0, side, side);
    mark.moveCenter(tile.height() >= 34 ? tile.topRight() + QPointF(-side, side) : tile.center());
    canvas.painter().setPen(QPen(colour, std::min(1.8, side / 3), Qt::SolidLine, Qt::RoundCap));
    canvas.painter().drawLine(QLineF(mark.bottomLeft(), mark.topRight()));
    if (crossed)
        canvas.painter().drawLine(QLineF(mark.topLeft(), mark.bottomRight()));
}

void drawTile(Canvas &canvas, const QRectF &tile, const NodeRow &node, Measure measure, double hotPercent)
{
    const Theme &theme = canvas.theme();
    const std::optional<double> percent = percentOf(node, measure);
    QColor ink = theme.muted;
    if (percent) {
        // A full GPU node is good, so only CPU and memory can be hot.
        const QColor fill =
            measure != Measure::Gpu && *percent > hotPercent ? theme.warning : theme.scale(*percent / 100);
        canvas.box(tile, fill, tile.height() < 8 ? 0 : std::min(tile.height() / 5, 5.0));
        ink = readableOn(fill);
    } else {
        drawUnknown(canvas, tile);
    }

    const bool marked = node.record->ready == false || node.record->cordoned;
    if (marked)
        drawMark(canvas, tile, node.record->ready == false, node.record->ready == false ? theme.fault : ink);
    if (tile.height() >= 34) {
        const QRectF upper(tile.left() + 8, tile.center().y() - 16, tile.width() - (marked ? 26 : 14), 15);
        canvas.text(upper, node.record->name, {ink, Qt::AlignLeft, 11});
        canvas.text(upper.translated(0, 16), formatPercent(percent),
                    {ink, Qt::AlignLeft, 14, QFont::DemiBold});
    } else if (tile.width() >= 22 && percent && !marked) {
        canvas.text(tile, formatPercent(percent).chopped(1), {ink, Qt::AlignHCenter, 11});
    }
    // The row belongs to the analysis, which the view keeps for as long as its hit areas.
    canvas.addHitArea({tile, [&node] { return explain(node); },
                       Drilldown{.page = Drilldown::Page::Nodes, .text = node.record->name}});
}

std::vector<Canvas::LegendEntry> legendOf(Canvas &canvas, const Analysis &analysis, Measure measure)
{
    const Theme &theme = canvas.theme();
    const double top = measure == Measure::Gpu ? 100 : analysis.settings.thresholds.hotPercent;
    std::vector<Canvas::LegendEntry> legend;
    for (const double percent : {0.0, top / 2, top})
        legend.push_back(canvas.swatch(formatPercent(percent), theme.scale(percent / 100)));
    if (measure != Measure::Gpu)
        legend.push_back(canvas.swatch(tr("Over %1").arg(formatPercent(top)), theme.warning));

    const auto any = [&](auto test) { return std::ranges::any_of(analysis.nodes.rows, test); };
    if (any([&](const NodeRow &node) {
            return !percentOf(node, measure) && (measure != Measure::Gpu || node.gpu.allocatable > 0);
        }))
        legend.push_back({tr("Unknown"), [&canvas](const QRectF &rect) { drawUnknown(canvas, rect); }});
    for (const bool crossed : {true, false}) {
        if (!any([&](const NodeRow &node) {
                return crossed ? node.record->ready == false : node.record->cordoned;
            }))
            continue;
        legend.push_back({crossed ? tr("Not ready") : tr("Cordoned"), [&canvas, crossed](const QRectF &rect) {
                              drawMark(canvas, rect.adjusted(-2, -2, 2, 2), crossed,
                                       crossed ? canvas.theme().fault : canvas.theme().muted);
                          }});
    }
    return legend;
}

} // namespace

QString NodeLoadFigure::id() const
{
    return std::array{u"node-load"_s, u"node-load-memory"_s, u"node-load-gpu"_s}.at(size_t(m_measure));
}

const Source &NodeLoadFigure::measuredBy(const Analysis &analysis) const
{
    return analysis.source(m_measure == Measure::Gpu ? sources::pods : sources::nodeMetrics);
}

QString NodeLoadFigure::subtitle(const Analysis &analysis) const
{
    const std::array texts{tr("CPU in use, % of allocatable"), tr("Memory in use, % of allocatable"),
                           tr("GPUs held by pods, % of allocatable")};
    return qualified(texts.at(size_t(m_measure)), analysis.nodes.coverage,
                     {&analysis.source(sources::nodes), &measuredBy(analysis)});
}

void NodeLoadFigure::draw(Canvas &canvas, QRectF area, const Analysis &analysis) const
{
    const std::vector<Pool> pools = poolsOf(analysis, m_measure);
    const Source &source = measuredBy(analysis);
    if (analysis.nodes.coverage == Coverage::None) {
        canvas.sourceNotice(area, tr("Nodes"), analysis.source(sources::nodes));
        return;
    }
    if (source.coverage != Coverage::All && source.state != SourceState::Loading) {
        canvas.sourceNotice(area, m_measure == Measure::Gpu ? tr("Pods") : tr("Node metrics"), source);
        return;
    }
    if (pools.empty()) {
        canvas.notice(area, m_measure == Measure::Gpu ? tr("No node has GPUs") : tr("No nodes"), {});
        return;
    }
    if (m_measure != Measure::Gpu && source.coverage == Coverage::All && analysis.nodeTotals.sampled == 0) {
        canvas.notice(
            area, tr("No node has a recent sample"),
            tr("The metrics API is starting, or cannot reach the kubelets. If this lasts, check its logs."));
        return;
    }

    canvas.legend(area, legendOf(canvas, analysis, m_measure));
    std::vector<size_t> sizes;
    std::ranges::transform(pools, std::back_inserter(sizes),
                           [](const Pool &pool) { return pool.nodes.size(); });
    const TileLayout layout = TileLayout::fit(sizes, area);
    for (size_t i = 0; i < layout.groups.size(); ++i) {
        const TileLayout::Group &group = layout.groups[i];
        if (!group.heading.isEmpty()) {
            canvas.text(group.heading.adjusted(0, 0, -4, -2),
                        tr("%1 · %2").arg(pools[i].name, countOf(qint64(sizes[i]), "node", "nodes")),
                        {canvas.theme().muted, Qt::AlignLeft, 11, QFont::Medium});
        }
        for (size_t j = 0; j < group.tiles.size(); ++j)
            drawTile(canvas, group.tiles[j], *pools[i].nodes[j], m_measure,
                     analysis.settings.thresholds.hotPercent);
    }
}

Sheet NodeLoadFigure::sheet(const Analysis &analysis) const
{
    return Sheet::of(nodesTable(), analysis);
}

} // namespace batchscope
