#include "widgets/charts/figures/nodeloadfigure.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/charts/figures/tilelayout.h"
#include "widgets/kit/controls.h"

#include <QPainter>

#include <ranges>

namespace batchscope {

namespace {

constexpr double narrowestWithText = 22;

/// How values become colours.
struct Scale {
    double low = 0;
    double high = 100;
    /// Set only for CPU and memory, since a node with full GPUs is no problem.
    std::optional<double> hotAbove;
    bool isPercent = true;
    bool isHealth = false;

    QString format(std::optional<double> value) const
    {
        if (isHealth)
            return labelOf(value ? Health(qRound(*value)) : Health::Unknown);
        return isPercent ? formatPercent(value) : formatDecimal(value);
    }
    QColor colour(const Theme &theme, double value) const
    {
        if (isHealth)
            return theme.colour(Health(qRound(value)));
        return hotAbove && value > *hotAbove ? theme.warning
                                             : theme.scale(high > low ? (value - low) / (high - low) : 0.5);
    }
};

Scale scaleFor(const NodeView &view, const NodeSurvey &survey)
{
    if (view.isAboutGpus())
        return {};
    if (view.measure == Measure::Health)
        return {.isPercent = false, .isHealth = true};
    if (view.measure != Measure::Metric)
        return {.hotAbove = view.measure == Measure::Cpu ? survey.thresholds.hotAbove.cpu
                                                         : survey.thresholds.hotAbove.memory};
    Scale scale{.high = 0, .isPercent = false};
    for (const NodeRow &node : survey.nodes.rows) {
        scale.low = std::min(scale.low, node.metric.value_or(0));
        scale.high = std::max(scale.high, node.metric.value_or(0));
    }
    return scale;
}

bool hasRoomForName(const QRectF &tile)
{
    return tile.height() >= 34 && tile.width() >= 60;
}

/// Small tiles get square corners, since curves are slow to draw and such tiles come in thousands.
bool isTooSmallToRound(const QRectF &tile)
{
    return tile.height() < 10;
}

double cornerRadiusOf(const QRectF &tile)
{
    return isTooSmallToRound(tile) ? 0 : std::min(tile.height() / 5, 5.0);
}

void drawUnknown(Canvas &canvas, const QRectF &tile)
{
    const double radius = cornerRadiusOf(tile);
    canvas.painter().setPen(
        QPen(mix(canvas.theme().card, canvas.theme().muted, 0.55), std::min(1.0, tile.height() / 5)));
    canvas.painter().setBrush(Qt::NoBrush);
    canvas.painter().drawRoundedRect(tile.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
}

/// A cross for a node that is not ready, and a slash for any other node that takes no pods.
void drawMark(Canvas &canvas, const QRectF &tile, bool crossed, const QColor &colour)
{
    const double side = tile.height() < 8 ? tile.height() : std::min(tile.height() * 0.5, 9.0);
    QRectF mark(0, 0, side, side);
    mark.moveCenter(hasRoomForName(tile) ? tile.topRight() + QPointF(-side, side) : tile.center());
    canvas.painter().setPen(QPen(colour, std::min(1.8, side / 3), Qt::SolidLine, Qt::RoundCap));
    canvas.painter().drawLine(QLineF(mark.bottomLeft(), mark.topRight()));
    if (crossed)
        canvas.painter().drawLine(QLineF(mark.topLeft(), mark.bottomRight()));
}

/// Marks a node that is closed by load with a bar, as on a sign for no entry.
void drawClosure(Canvas &canvas, const QRectF &tile, const QColor &colour)
{
    QRectF bar(0, 0, std::min(tile.width() * 0.6, 11.0), std::min(tile.height() / 4, 3.0));
    // Keep the bar clear of the tile's text.
    bar.moveCenter(hasRoomForName(tile)                ? tile.topRight() + QPointF(-10, 9)
                   : tile.width() >= narrowestWithText ? QPointF(tile.center().x(), tile.top() + 3.5)
                                                       : tile.center());
    canvas.box(bar, colour, 0);
}

/// Marks a tainted node with a dot. The dot is small, since whole pools of GPU nodes are tainted.
void drawTaint(Canvas &canvas, const QRectF &tile, QColor colour)
{
    const double radius = std::min(tile.height() / 8, 1.8);
    colour.setAlphaF(0.7F);
    const QRectF dot(tile.bottomRight() - QPointF(radius, radius) * 3, QSizeF(radius, radius) * 2);
    canvas.box(dot, colour, isTooSmallToRound(tile) ? 0 : radius);
}

/// The length of the prefix that the names of these nodes share, up to and including a hyphen or a dot.
qsizetype sharedStartOf(const std::vector<const NodeRow *> &nodes)
{
    // The nodes are in the order of their names, so the first and the last differ soonest.
    const QString &first = nodes.front()->name;
    const QString &last = nodes.back()->name;
    const qsizetype same = std::ranges::mismatch(first, last).in1 - first.begin();
    const qsizetype cut =
        std::max(first.first(same).lastIndexOf(u'-'), first.first(same).lastIndexOf(u'.')) + 1;
    return nodes.size() > 1 ? cut : 0;
}

/// Names the nodes in trouble along the bottom of `area`, and takes that room from `area`. An exported
/// picture needs this, since it has no tooltips.
void nameTroubledNodes(Canvas &canvas, QRectF &area, const SharedRows<NodeRow> &nodes, bool byHealth)
{
    std::array<std::pair<QString, QStringList>, 5> kinds{{{tr("Not ready: %1"), {}},
                                                          {tr("Cordoned: %1"), {}},
                                                          {tr("Hot: %1"), {}},
                                                          {tr("Faulty: %1"), {}},
                                                          {tr("Suspect: %1"), {}}}};
    for (const NodeRow &node : nodes) {
        if (byHealth && node.health.state >= Health::Suspect)
            kinds.at(node.health.state == Health::Faulty ? 3 : 4).second.append(plainLine(node.name));
        else if (!byHealth && (node.ready == false || node.cordoned || node.load == NodeLoad::Hot))
            kinds.at(node.ready == false ? 0 : node.cordoned ? 1 : 2).second.append(plainLine(node.name));
    }
    constexpr double lineHeight = 15;
    const TextStyle style{canvas.theme().text, Qt::AlignLeft, 11};
    const qsizetype mostLines = area.height() > 280 ? 2 : 1;
    for (auto [text, names] : kinds | std::views::reverse) {
        if (names.isEmpty())
            continue;
        const qsizetype perLine = std::max(
            qsizetype((area.width() - 130) / (canvas.widthOf(names.first(), style) + 12)), qsizetype(1));
        const qsizetype lines = std::min((names.size() + perLine - 1) / perLine, mostLines);
        area.setBottom(area.bottom() - lineHeight * double(lines));
        canvas.paragraph({area.bottomLeft(), QSizeF(area.width(), lineHeight * double(lines))},
                         text.arg(shortList(names, perLine * lines)), style);
    }
    area.setBottom(area.bottom() - 8);
}

void drawTile(Canvas &canvas, const QRectF &tile, const NodeRow &node, qsizetype sharedStart,
              std::optional<double> value, const Scale &scale)
{
    const Theme &theme = canvas.theme();
    const bool marked = !node.takesPods || node.isClosed();
    const bool isTainted = node.isTainted();
    QColor ink = theme.muted;
    if (value) {
        const QColor fill = scale.colour(theme, *value);
        canvas.box(tile, fill, cornerRadiusOf(tile));
        if (marked || isTainted || tile.width() >= narrowestWithText)
            ink = readableOn(fill);
    } else {
        drawUnknown(canvas, tile);
    }
    if (!node.takesPods)
        drawMark(canvas, tile, node.ready == false,
                 node.ready == false && !scale.isHealth ? theme.fault : ink);
    else if (node.isClosed())
        drawClosure(canvas, tile, ink);
    else if (isTainted)
        drawTaint(canvas, tile, ink);

    if (hasRoomForName(tile)) {
        const QRectF upper(tile.left() + 8, tile.center().y() - 16, tile.width() - (marked ? 26 : 14), 15);
        const TextStyle style{ink, Qt::AlignLeft, 11};
        canvas.text(upper,
                    sharedStart == 0 || canvas.widthOf(node.name, style) <= upper.width()
                        ? node.name
                        : u'…' + node.name.sliced(sharedStart),
                    style);
        canvas.text(upper.translated(0, 16), scale.format(value), {ink, Qt::AlignLeft, 14, QFont::DemiBold});
    } else if (tile.width() >= narrowestWithText && value && node.takesPods && scale.isPercent) {
        canvas.text(tile, formatPercent(value).chopped(1), {ink, Qt::AlignHCenter, 11});
    }
    // The row belongs to the figure, which the view keeps for as long as its hit areas.
    const auto explain = [&node] {
        QStringList lines{tr("%1 · %2").arg(plainLine(node.name), node.condition())};
        if (node.health.state != Health::Ok)
            lines.append(tr("%1: %2").arg(node.health.state == Health::Unknown ? tr("Health unknown")
                                                                               : labelOf(node.health.state),
                                          node.health.describe()));
        for (const auto &[name, amount] : describeLoad(node))
            lines.append(tr("%1: %2").arg(name, amount));
        return lines.join(u'\n');
    };
    canvas.addHitArea({tile, explain, Drilldown::toNode(node.name)});
}

std::vector<Canvas::LegendEntry> legendOf(Canvas &canvas, const std::vector<NodeView::Group> &groups,
                                          const NodeView &view, const Scale &scale)
{
    const Theme &theme = canvas.theme();
    const double top = std::min(scale.hotAbove.value_or(scale.high), scale.high);
    std::vector<Canvas::LegendEntry> legend;
    for (const double value :
         scale.isHealth ? std::array{double(Health::Ok), double(Health::Suspect), double(Health::Faulty)}
                        : std::array{scale.low, (scale.low + top) / 2, top})
        legend.push_back(canvas.swatch(scale.format(value), scale.colour(theme, value)));
    if (scale.hotAbove)
        legend.push_back(canvas.swatch(tr("Over %1").arg(formatPercent(scale.hotAbove)), theme.warning));

    const auto add = [&](const QString &label, auto test, const std::function<void(const QRectF &)> &draw) {
        if (std::ranges::any_of(
                groups, [&](const NodeView::Group &group) { return std::ranges::any_of(group.nodes, test); }))
            legend.push_back({label, draw});
    };
    add(
        tr("Unknown"), [&](const NodeRow *node) { return !view.valueOf(*node); },
        [&](const QRectF &rect) { drawUnknown(canvas, rect); });
    add(
        tr("Not ready"), [](const NodeRow *node) { return node->ready == false; },
        [&](const QRectF &rect) { drawMark(canvas, rect.adjusted(-2, -2, 2, 2), true, theme.fault); });
    const auto isSlashed = [](const NodeRow *node) { return !node->takesPods && node->ready != false; };
    const bool areAllCordoned = std::ranges::all_of(groups, [&](const NodeView::Group &group) {
        return std::ranges::all_of(group.nodes,
                                   [&](const NodeRow *node) { return !isSlashed(node) || node->cordoned; });
    });
    add(areAllCordoned ? tr("Cordoned") : tr("Takes no pods"), isSlashed,
        [&](const QRectF &rect) { drawMark(canvas, rect.adjusted(-2, -2, 2, 2), false, theme.muted); });
    add(
        tr("Closed by load"), [](const NodeRow *node) { return node->isClosed(); },
        [&](const QRectF &rect) { drawClosure(canvas, rect.adjusted(-3, 0, 3, 0), theme.muted); });
    add(
        tr("Tainted"), [](const NodeRow *node) { return node->isTainted(); },
        [&](const QRectF &rect) {
            canvas.box(rect, theme.scale(0.2), 2.5);
            drawTaint(canvas, rect, theme.text);
        });
    return legend;
}

/// "2 faulty · 1 suspect · 135 OK".
QString describeHealthOf(const SharedRows<NodeRow> &nodes)
{
    QStringList parts;
    for (const Health health : allHealths | std::views::reverse) {
        const auto count = std::ranges::count_if(
            nodes, [health](const NodeRow &node) { return !node.isVirtual && node.health.state == health; });
        if (count > 0)
            parts.append(u"%1 %2"_s.arg(formatCount(count),
                                        health == Health::Ok ? labelOf(health) : labelOf(health).toLower()));
    }
    return parts.join(u" · "_s);
}

void noteNoSamples(Canvas &canvas, const QRectF &area, bool isPast)
{
    if (isPast)
        canvas.notice(area, tr("History has no node load for that time"), {});
    else
        canvas.notice(
            area, tr("No node has a recent sample"),
            tr("The metrics API is starting, or cannot reach the kubelets. If this lasts, check its logs."));
}

/// Draws the group's name and size, or only its name if there is no room for both.
void drawHeading(Canvas &canvas, const QRectF &rect, const NodeView::Group &group,
                 const QStringList &allNames)
{
    const TextStyle style{canvas.theme().muted, Qt::AlignLeft, 11, QFont::Medium};
    const QString whole = tr("%1 · %2").arg(group.name, countOf(std::ssize(group.nodes), "node", "nodes"));
    canvas.text(rect,
                canvas.widthOf(whole, style) <= rect.width()
                    ? whole
                    : elided(QFontMetricsF(figureFont(style.pixels, style.weight)), group.name, rect.width(),
                             allNames),
                style);
}

} // namespace

QString NodeLoadFigure::basis() const
{
    return showsHealth() ? tr("A tile for each node. Its health is from its conditions and device counts, "
                              "from DCGM exporter, and from the jobs that failed there.")
                         : tr("A tile for each node. Use is from metrics.k8s.io or a GPU exporter, and held "
                              "GPUs are what the node's pods request.");
}

QString NodeLoadFigure::subtitle() const
{
    if (showsHealth())
        return qualified(describeHealthOf(survey().nodes.rows), survey().nodes.coverage,
                         {&survey().from.source(sources::nodes)});
    const Source &source = view().sourceIn(survey().from);
    const QString from = source.name == sources::nodeExporter ? tr(", from node-exporter") : QString();
    const std::array texts{
        tr("CPU in use, % of allocatable%1").arg(from), tr("Memory in use, % of allocatable%1").arg(from),
        tr("GPUs held by pods, % of allocatable"), tr("GPU utilization, the mean of a node's devices"),
        plainLine(survey().from.settings.nodeMetric)};
    const bool isPartial = (view().measure == Measure::GpusHeld && survey().totals.lacksDevices) ||
                           (view().measure == Measure::GpuUse && source.state == SourceState::Partial);
    const NodeTotals &totals = survey().totals;
    const std::optional<double> overall =
        std::array<std::optional<double>, 5>{totals.cpu.usedPercent(), totals.memory.usedPercent(),
                                             totals.gpu.requestedPercent()}
            .at(size_t(view().measure));
    const QString &text = texts.at(size_t(view().measure));
    const bool lacksSamples =
        view().measure != Measure::GpusHeld && totals.sampled < std::ssize(survey().nodes.rows);
    const QString over = lacksSamples
                             ? tr("the %1 with a sample").arg(countOf(totals.sampled, "node", "nodes"))
                             : tr("all nodes");
    return qualified(overall ? tr("%1 · %2 over %3").arg(text, formatPercent(overall), over) : text,
                     isPartial ? Coverage::Some : survey().nodes.coverage,
                     {&survey().from.source(sources::nodes), &source});
}

bool NodeLoadFigure::drawsLike(const Figure &other) const
{
    // One analysis shares its list of nodes with the last, unless a row or a threshold has changed.
    const auto *same = dynamic_cast<const NodeLoadFigure *>(&other);
    return same && view() == same->view() && &survey().nodes.rows.all() == &same->survey().nodes.rows.all() &&
           survey().from.equalsApartFromTime(same->survey().from);
}

void NodeLoadFigure::draw(Canvas &canvas, QRectF area) const
{
    const std::vector<NodeView::Group> groups = view().groupsIn(survey().nodes.rows);
    const Source &source = view().sourceIn(survey().from);
    if (survey().nodes.coverage == Coverage::None) {
        canvas.sourceNotice(area, tr("Nodes"), survey().from.source(sources::nodes));
        return;
    }
    if (groups.empty()) {
        canvas.notice(area, view().isAboutGpus() ? tr("No node has GPUs") : tr("No nodes"),
                      NodeView::noteOfVirtualIn(survey().nodes.rows));
        return;
    }
    if (source.coverage != Coverage::All && source.state != SourceState::Loading) {
        const std::array subjects{tr("Node metrics"), tr("Node metrics"),   tr("Pods"),
                                  tr("GPU exporter"), tr("Custom metrics"), tr("Nodes")};
        canvas.sourceNotice(area, subjects.at(size_t(view().measure)), source);
        return;
    }
    if (view().measure <= Measure::Memory && source.coverage == Coverage::All &&
        survey().totals.sampled == 0) {
        noteNoSamples(canvas, area, survey().from.isPast);
        return;
    }

    const Scale scale = scaleFor(view(), survey());
    std::vector<Canvas::LegendEntry> legend = legendOf(canvas, groups, view(), scale);
    noteVirtualNodes(legend, canvas);
    canvas.legend(area, legend);
    if (canvas.fillsFrame())
        nameTroubledNodes(canvas, area, survey().nodes.rows, showsHealth());
    std::vector<size_t> sizes;
    std::ranges::transform(groups, std::back_inserter(sizes),
                           [](const NodeView::Group &group) { return group.nodes.size(); });
    const TileLayout layout = TileLayout::fit(sizes, area, canvas.fillsFrame());
    QStringList names;
    std::ranges::transform(groups, std::back_inserter(names), &NodeView::Group::name);
    canvas.expectHitAreas(survey().nodes.rows.size());
    for (size_t i = 0; i < layout.groups.size(); ++i) {
        const TileLayout::Group &group = layout.groups[i];
        if (!group.heading.isEmpty())
            drawHeading(canvas, group.heading.adjusted(0, 0, -4, -2), groups[i], names);
        const qsizetype sharedStart = sharedStartOf(groups[i].nodes);
        for (size_t j = 0; j < group.tiles.size(); ++j)
            drawTile(canvas, group.tiles[j], *groups[i].nodes[j], sharedStart,
                     view().valueOf(*groups[i].nodes[j]), scale);
    }
}

Sheet NodeLoadFigure::sheet() const
{
    const auto tableOf = view().measure == Measure::Metric ? nodesPageTable : nodesTable;
    return Sheet::of(tableOf(survey().from, survey().nodes.rows));
}

} // namespace batchscope
