#include "widgets/charts/figures/capacityfigure.h"

#include "models/support/format.h"
#include "models/support/period.h"
#include "widgets/charts/plot/barplot.h"

namespace batchscope {

namespace {

constexpr double lowestCapacityRow = 24;

} // namespace

QString FigureOfCapacity::subtitle() const
{
    if (!m_usage || !m_usage->problem.isEmpty())
        return {};
    return tr("%1 · %2 of the period recorded")
        .arg(formatRange(m_usage->query.period.range), formatShare(m_usage->capacity.covered));
}

std::optional<TimeRange> FigureOfCapacity::period() const
{
    return m_usage ? std::optional(m_usage->query.period.range) : std::nullopt;
}

const Capacity *FigureOfCapacity::capacityOrNotice(Canvas &canvas, const QRectF &area) const
{
    if (!m_usage)
        canvas.notice(area, tr("Loading…"), {});
    else if (!m_usage->problem.isEmpty())
        canvas.notice(area, tr("No figures for this period"), m_usage->problem);
    else if (m_usage->capacity.covered <= 0)
        canvas.notice(area, tr("Capacity was not recorded in this period"),
                      m_usage->unanswered.isEmpty()
                          ? tr("It is recorded while all nodes and all pods can be read.")
                          : m_usage->unanswered);
    else if (m_usage->capacity.models.empty())
        canvas.notice(area, tr("No node offered whole GPUs"), {});
    else
        return &m_usage->capacity;
    return nullptr;
}

std::vector<const ModelCapacity *> FigureOfCapacity::rows() const
{
    std::vector<const ModelCapacity *> all;
    if (!m_usage)
        return all;
    if (m_usage->capacity.models.size() > 1)
        all.push_back(&m_usage->capacity.all);
    for (const ModelCapacity &model : m_usage->capacity.models)
        all.push_back(&model);
    return all;
}

double CapacityFigure::heightForAllRows() const
{
    return legendLineHeight + barAxisHeight + lowestCapacityRow * double(rows().size());
}

void CapacityFigure::draw(Canvas &canvas, QRectF area) const
{
    const Capacity *capacity = capacityOrNotice(canvas, area);
    if (!capacity)
        return;
    const Theme &theme = canvas.theme();
    PlotSeries held{theme.colour(Use::Held)};
    PlotSeries idle{theme.colour(Use::Idle)};
    PlotSeries free{theme.colour(Use::Free)};
    PlotSeries unavailable{theme.colour(Use::Unavailable)};

    std::vector<const ModelCapacity *> shown = rows();
    const auto most =
        size_t(std::max((area.height() - legendLineHeight - barAxisHeight) / lowestCapacityRow, 1.0));
    std::vector legend{canvas.swatch(
        capacity->all.idleHours ? tr("Held") : tr("Held (idleness not measured)"), held.colour)};
    if (capacity->all.idleHours)
        legend.push_back(canvas.swatch(
            capacity->all.isIdlePartial ? tr("Held idle (measured in part)") : tr("Held idle"), idle.colour));
    legend.insert(legend.end(), {canvas.swatch(tr("Free"), free.colour),
                                 canvas.swatch(tr("Unavailable"), unavailable.colour)});
    if (shown.size() > most)
        legend.push_back(canvas.swatch(tr("%1 smaller not shown").arg(shown.size() - most), Qt::transparent));
    canvas.legend(area, legend);
    shown.resize(std::min(shown.size(), most));

    BarPlot plot{.rows = shown.size(), .end = 100, .axis = BarPlot::Axis::Grid, .unit = AmountUnit::Percent};
    for (const ModelCapacity *row : shown) {
        const GpuSplit percent = row->hours.times(100 / row->hours.all());
        plot.names.append(row->label());
        idle.values.push_back(100 * row->idleHours.value_or(0) / row->hours.all());
        held.values.push_back(percent.held - idle.values.back());
        free.values.push_back(percent.free);
        unavailable.values.push_back(percent.unavailable);
    }
    constexpr double figureWidth = 150;
    plot.layers = {{0.6, {held, idle, free, unavailable}}};
    plot.namesWidth = std::min(widthOfBarNames(canvas, plot.names), area.width() * 0.3);
    plot.rect = area.adjusted(plot.namesWidth, 0, -figureWidth, -barAxisHeight);
    plot.rect.setHeight(canvas.rowHeight(plot.rect.height(), shown.size(), 44) * double(shown.size()));
    drawBarPlot(canvas, plot);

    for (size_t i = 0; i < shown.size(); ++i) {
        const ModelCapacity &row = *shown[i];
        const QRectF line(area.left(), plot.row(i).top(), area.width(), plot.row(i).height());
        canvas.text({plot.rect.right() + 10, line.top(), figureWidth - 10, line.height()},
                    tr("%1 GPU-hours").arg(formatHours(row.hours.all())),
                    {theme.text, Qt::AlignLeft, 12, QFont::DemiBold});
        const QString explanation = tr("%1\n%2 GPU-hours held, of which %3 idle\n%4 free\n%5 unavailable")
                                        .arg(row.label(), formatHours(row.hours.held),
                                             formatHoursOrMore(row.idleHours, row.isIdlePartial),
                                             formatHours(row.hours.free), formatHours(row.hours.unavailable));
        canvas.addHitArea({line, [explanation] { return QString(explanation); },
                           Drilldown{.page = Drilldown::Page::Nodes,
                                     .text = row.model ? u"model:"_s + *row.model : QString()}});
    }
}

Sheet CapacityFigure::sheet() const
{
    Sheet sheet{{{u"GPU model"_s, u"GPU-hours"_s, u"Held"_s, u"Idle"_s, u"Free"_s, u"Unavailable"_s}}};
    for (const ModelCapacity *row : rows())
        sheet.rows.push_back({row->label(), row->hours.all(), row->hours.held, numberKey(row->idleHours),
                              row->hours.free, row->hours.unavailable});
    return sheet;
}

} // namespace batchscope
