#include "widgets/charts/figures/rebalancefigure.h"

#include "models/support/format.h"
#include "models/support/sums.h"
#include "widgets/charts/plot/barplot.h"

#include <algorithm>
#include <ranges>

namespace batchscope {
namespace {

constexpr double lowestShiftRow = 16;

/// A node's load in percent, of the resource that is furthest above its limit.
struct ShownShift {
    QString resource;
    double before = 0;
    double after = 0;
};

ShownShift shownShiftOf(const Rebalance::Shift &shift, const CpuAndMemory &limit)
{
    const CpuAndMemory &worst = shift.wasHot ? shift.before : shift.after;
    if (worst.cpu - limit.cpu >= worst.memory - limit.memory)
        return {tr("CPU"), shift.before.cpu, shift.after.cpu};
    return {tr("Mem"), shift.before.memory, shift.after.memory};
}

} // namespace

QString RebalanceFigure::subtitle() const
{
    return m_preview && !m_preview->thresholds.scheduler.isEmpty()
               ? tr("An estimate, by %1's thresholds. Nothing is moved").arg(m_preview->thresholds.scheduler)
               : tr("Advice only. Nothing is moved");
}

double RebalanceFigure::heightForAllRows() const
{
    return 2 * legendLineHeight + barAxisHeight +
           lowestShiftRow * double(m_preview ? m_preview->shifts.size() : 0);
}

void RebalanceFigure::draw(Canvas &canvas, QRectF area) const
{
    if (!m_preview || m_preview->shifts.empty()) {
        canvas.notice(area,
                      !m_preview                     ? tr("Loading…")
                      : m_preview->problem.isEmpty() ? tr("No node runs hot")
                                                     : tr("No preview"),
                      m_preview ? m_preview->problem : QString());
        return;
    }
    const Theme &theme = canvas.theme();
    const std::vector<Rebalance::Shift> &shifts = m_preview->shifts;
    const size_t shown =
        std::min(shifts.size(), size_t(std::max((area.height() - 46 - barAxisHeight) / lowestShiftRow, 1.0)));
    std::vector legend{canvas.swatch(tr("Before"), theme.scale(0.3)),
                       canvas.swatch(tr("After"), theme.colour(JobState::Running))};
    if (std::ranges::any_of(shifts, &Rebalance::Shift::staysHot))
        legend.push_back(canvas.swatch(tr("Still hot"), theme.warning));
    if (shown < shifts.size())
        legend.push_back(canvas.swatch(tr("%1 more not shown").arg(shifts.size() - shown), Qt::transparent));
    canvas.legend(area, legend);

    const CpuAndMemory &limit = m_preview->thresholds.hotAbove;
    BarPlot plot{.rows = shown, .end = 100, .axis = BarPlot::Axis::Grid, .unit = AmountUnit::Percent};
    PlotSeries loadBefore{theme.scale(0.3)};
    PlotSeries roomBefore{theme.track};
    PlotSeries relieved{theme.colour(JobState::Running)};
    PlotSeries stillHot{theme.warning};
    for (const Rebalance::Shift &shift : shifts | std::views::take(shown)) {
        const ShownShift load = shownShiftOf(shift, limit);
        plot.names.append(shift.node);
        loadBefore.values.push_back(std::min(load.before, plot.end));
        roomBefore.values.push_back(plot.end - loadBefore.values.back());
        relieved.values.push_back(shift.staysHot ? 0 : std::min(load.after, plot.end));
        stillHot.values.push_back(shift.staysHot ? std::min(load.after, plot.end) : 0);
    }
    constexpr double figuresWidth = 118;
    plot.layers = {{0.7, {loadBefore, roomBefore}}, {0.35, {relieved, stillHot}}};
    plot.namesWidth = std::min(widthOfBarNames(canvas, plot.names), area.width() / 3);
    plot.rect = area.adjusted(plot.namesWidth, 0, -figuresWidth, -barAxisHeight);
    plot.rect.setHeight(canvas.rowHeight(plot.rect.height(), shown, 30) * double(shown));
    drawBarPlot(canvas, plot);

    for (size_t i = 0; i < shown; ++i) {
        const auto &[node, before, after, wasHot, staysHot] = shifts[i];
        const ShownShift load = shownShiftOf(shifts[i], limit);
        const QRectF row(area.left(), plot.row(i).top(), area.width(), plot.row(i).height());
        canvas.text(
            row, tr("%1 %2 → %3").arg(load.resource, formatPercent(load.before), formatPercent(load.after)),
            {theme.muted, Qt::AlignRight, 11});
        const QString explanation =
            tr("%1\nCPU %2 → %3\nMemory %4 → %5")
                .arg(plainLine(node), formatPercent(before.cpu), formatPercent(after.cpu),
                     formatPercent(before.memory), formatPercent(after.memory));
        canvas.addHitArea({row, [explanation] { return QString(explanation); }, Drilldown::toNode(node)});
    }
}

Sheet RebalanceFigure::sheet() const
{
    Sheet sheet{
        {{tr("Node"), tr("CPU % before"), tr("CPU % after"), tr("Memory % before"), tr("Memory % after"),
          tr("Pods that leave"), tr("Pods that arrive"), tr("Seconds of work lost")}}};
    const Rebalance preview = m_preview.value_or(Rebalance());
    for (const Rebalance::Shift &shift : preview.shifts) {
        QStringList leaving;
        QStringList arriving;
        std::optional<qint64> lostSeconds = 0;
        for (const Rebalance::Move &move : preview.moves) {
            if (move.from == shift.node) {
                leaving.append(move.pod);
                if (!move.jobUid.isEmpty())
                    addKnown(lostSeconds,
                             move.lostWork ? std::optional<qint64>(*move.lostWork / 1s) : std::nullopt);
            }
            if (move.to == shift.node)
                arriving.append(move.pod);
        }
        sheet.rows.push_back({shift.node, shift.before.cpu, shift.after.cpu, shift.before.memory,
                              shift.after.memory, leaving.join(u' '), arriving.join(u' '),
                              numberKey(lostSeconds)});
    }
    return sheet;
}

} // namespace batchscope
