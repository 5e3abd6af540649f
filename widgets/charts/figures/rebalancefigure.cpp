#include "widgets/charts/figures/rebalancefigure.h"

#include "models/support/format.h"

#include <algorithm>
#include <ranges>

namespace batchscope {

QString RebalanceFigure::subtitle(const Analysis &analysis) const
{
    return !analysis.thresholds.scheduler.isEmpty()
               ? tr("An estimate, by %1's thresholds. Nothing is moved").arg(analysis.thresholds.scheduler)
               : tr("Advice only. Nothing is moved");
}

void RebalanceFigure::draw(Canvas &canvas, QRectF area, const Analysis & /*analysis*/) const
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
    const size_t shown = std::min(shifts.size(), size_t(std::max((area.height() - 46) / 17, 1.0)));
    std::vector legend{canvas.swatch(tr("Before"), theme.scale(0.3)),
                       canvas.swatch(tr("After"), theme.colour(JobState::Running))};
    if (std::ranges::any_of(shifts, &Rebalance::Shift::staysHot))
        legend.push_back(canvas.swatch(tr("Still hot"), theme.warning));
    if (shown < shifts.size())
        legend.push_back(canvas.swatch(tr("%1 more not shown").arg(shifts.size() - shown), Qt::transparent));
    canvas.legend(area, legend);

    const CpuAndMemory &limit = m_preview->thresholds.hotAbove;
    QRectF row(area.topLeft(), QSizeF(area.width(), std::min(area.height() / double(shown), 30.0)));
    for (const auto &[node, before, after, wasHot, staysHot] : shifts | std::views::take(shown)) {
        const CpuAndMemory &worst = wasHot ? before : after;
        const bool byCpu = worst.cpu - limit.cpu >= worst.memory - limit.memory;
        const double from = byCpu ? before.cpu : before.memory;
        const double to = byCpu ? after.cpu : after.memory;
        constexpr double figuresWidth = 118;
        const QRectF track =
            row.adjusted(row.width() * 0.26, row.height() * 0.15, -figuresWidth, -row.height() * 0.15);
        const auto fill = [&](double percent, const QColor &colour, double inset) {
            canvas.box({track.left(), track.top() + inset, track.width() * std::min(percent / 100, 1.0),
                        track.height() - 2 * inset},
                       colour, 2);
        };
        fill(100, theme.track, 0);
        fill(from, theme.scale(0.3), 0);
        fill(to, staysHot ? theme.warning : theme.colour(JobState::Running), track.height() / 4);
        canvas.text({row.topLeft(), QSizeF(row.width() * 0.25, row.height())}, node,
                    {theme.text, Qt::AlignLeft, 12});
        canvas.text(
            row, tr("%1 %2 → %3").arg(byCpu ? tr("CPU") : tr("Mem"), formatPercent(from), formatPercent(to)),
            {theme.muted, Qt::AlignRight, 11});
        const QString explanation =
            tr("%1\nCPU %2 → %3\nMemory %4 → %5")
                .arg(plainLine(node), formatPercent(before.cpu), formatPercent(after.cpu),
                     formatPercent(before.memory), formatPercent(after.memory));
        canvas.addHitArea({row, [explanation] { return QString(explanation); }});
        row.translate(0, row.height());
    }
}

Sheet RebalanceFigure::sheet(const Analysis & /*analysis*/) const
{
    Sheet sheet{{{tr("Node"), tr("CPU % before"), tr("CPU % after"), tr("Memory % before"),
                  tr("Memory % after"), tr("Pods that leave"), tr("Pods that arrive")}}};
    const Rebalance preview = m_preview.value_or(Rebalance());
    for (const Rebalance::Shift &shift : preview.shifts) {
        QStringList leaving;
        QStringList arriving;
        for (const Rebalance::Move &move : preview.moves) {
            if (move.pod->node == shift.node || move.to == shift.node)
                (move.to == shift.node ? arriving : leaving).append(move.pod->qualifiedName());
        }
        sheet.rows.push_back({shift.node, shift.before.cpu, shift.after.cpu, shift.before.memory,
                              shift.after.memory, leaving.join(u' '), arriving.join(u' ')});
    }
    return sheet;
}

} // namespace batchscope
