#include "widgets/charts/figures/queuesfigure.h"

#include "models/admission/quotawording.h"
#include "models/cluster/requests.h"
#include "models/support/format.h"
#include "widgets/charts/plot/barplot.h"

#include <span>

namespace batchscope {

namespace {

constexpr double lowestQueueRow = 17;
constexpr double narrowestQueueColumn = 520;
constexpr double gapBetweenColumns = 20;
/// Bars are cut off at this percentage of the nominal quota. A queue that borrows more would otherwise make
/// the other bars too short to read.
constexpr double longestQuotaBar = 200;

std::optional<double> percentUsedBy(const QueueRow &queue)
{
    return queue.scarcest ? queue.scarcest->usedPercent() : std::nullopt;
}

QString figuresOf(const QueueRow &queue, bool isBrief)
{
    const std::optional<double> percent = percentUsedBy(queue);
    if (isBrief && queue.scarcest && !queue.scarcest->used)
        return unknownMark();
    if (!queue.scarcest || (isBrief && !percent))
        return tr("no quota");
    if (!isBrief)
        return describeUse(*queue.scarcest);
    return std::isinf(*percent) ? tr("borrows") : formatPercent(percent);
}

QString explainQueue(const QueueRow &queue)
{
    QStringList lines{
        queue.label(),
        tr("%1 queued, %2 admitted").arg(formatCount(queue.pending), formatCount(queue.admitted))};
    for (const QueueQuota &quota : queue.quotas)
        lines.append(tr("%1: %2").arg(labelOf(quota), describeUse(quota)));
    return QStringList(lines << plainLine(queue.inactivity)).join(u'\n').trimmed();
}

BarPlot::Layer quotaBarsOf(std::span<const QueueRow> queues, const Theme &theme)
{
    BarPlot::Layer layer{0.6,
                         {{theme.colour(Use::Held)},
                          {theme.colour(Use::Unused)},
                          {theme.colour(Use::Lent)},
                          {theme.colour(Use::Borrowed)}}};
    for (const QueueRow &queue : queues) {
        const double used = percentUsedBy(queue).value_or(0);
        const double whole = percentUsedBy(queue) && !std::isinf(used) ? 100 : 0;
        const double own = std::min(used, whole);
        const double lent = whole > 0 && queue.scarcest->loan
                                ? 100 * queue.scarcest->loan->amount.approximately() /
                                      queue.scarcest->nominal->approximately()
                                : 0;
        for (size_t i = 0;
             const double value : {own, whole - own - lent, lent, std::min(used, longestQuotaBar) - own})
            layer.stack[i++].values.push_back(value);
    }
    return layer;
}

/// Draws one column of `queues`. The widths of its texts are measured over `all` the queues shown, so that
/// the bars of every column have the same scale.
void drawQueueColumn(Canvas &canvas, const QRectF &rect, std::span<const QueueRow> queues,
                     std::span<const QueueRow> all, double end)
{
    const Theme &theme = canvas.theme();
    const bool isBrief = rect.width() < 720;
    const TextStyle small{theme.muted, Qt::AlignLeft, 12};
    BarPlot plot{.rows = queues.size(),
                 .end = end,
                 .layers = {quotaBarsOf(queues, theme)},
                 .axis = BarPlot::Axis::Grid,
                 .unit = AmountUnit::Percent};
    double resourceWidth = 0;
    double figuresWidth = 0;
    std::ranges::transform(queues, std::back_inserter(plot.names), &QueueRow::label);
    QStringList allNames;
    for (const QueueRow &queue : all) {
        allNames.append(queue.label());
        resourceWidth = std::max(resourceWidth,
                                 queue.scarcest ? canvas.widthOf(labelOf(*queue.scarcest), small) + 10 : 0);
        figuresWidth = std::max(figuresWidth, canvas.widthOf(figuresOf(queue, isBrief), small) + 8);
    }
    resourceWidth = std::min(resourceWidth, rect.width() * 0.18);
    figuresWidth = std::min(figuresWidth, rect.width() * 0.26);
    constexpr double queuedWidth = 74;
    plot.namesWidth = std::min(widthOfBarNames(canvas, allNames), rect.width() * (isBrief ? 0.33 : 0.22));
    plot.rect = rect.adjusted(plot.namesWidth, 0, -resourceWidth - figuresWidth - queuedWidth - 10, 0);
    drawBarPlot(canvas, plot);

    for (size_t i = 0; const QueueRow &queue : queues) {
        const QRectF bar = plot.row(i++);
        const QRectF row(rect.left(), bar.top(), rect.width(), bar.height());
        const QRectF resource(bar.right() + 10, row.top(), resourceWidth - 6, row.height());
        canvas.text(resource, queue.scarcest ? labelOf(*queue.scarcest) : QString(), small);
        canvas.text({resource.right() + 6, row.top(), figuresWidth, row.height()}, figuresOf(queue, isBrief),
                    {theme.text, Qt::AlignLeft, 12});
        if (!queue.inactivity.isEmpty())
            canvas.text(row, tr("inactive"), {theme.fault, Qt::AlignRight, 12});
        else if (queue.pending != 0)
            canvas.text(row, tr("%1 queued").arg(formatCount(queue.pending)),
                        {theme.colour(JobState::Queued), Qt::AlignRight, 12, QFont::Medium});
        canvas.addHitArea({row, [queue] { return explainQueue(queue); }, Drilldown::toQueue(queue.id)});
    }
}

double heightOfQueues(size_t rows)
{
    return legendLineHeight + barAxisHeight + lowestQueueRow * double(rows) + 1;
}

} // namespace

QString QueuesFigure::subtitle() const
{
    return qualified(
        tr("Each queue's scarcest resource, in percent of its nominal quota · the longest waits first"),
        m_queues.coverage, m_from.queueSources());
}

double QueuesFigure::heightForAllRows() const
{
    return heightOfQueues(m_queues.rows.size());
}

QSizeF QueuesFigure::smallestPage() const
{
    for (size_t columns = 1;; ++columns) {
        const QSizeF area(narrowestQueueColumn * double(columns) + 1,
                          heightOfQueues((m_queues.rows.size() + columns - 1) / columns));
        if (const QSizeF page = Figure::smallestPage().expandedTo(area + roomAroundFigure);
            page.height() <= page.width() * 0.8)
            return page;
    }
}

void QueuesFigure::draw(Canvas &canvas, QRectF area) const
{
    const Theme &theme = canvas.theme();
    if (m_queues.coverage == Coverage::None) {
        const std::vector<const Source *> sources = m_from.queueSources();
        const auto installed = std::ranges::find_if(
            sources, [](const Source *source) { return source->state != SourceState::Absent; });
        canvas.sourceNotice(area, tr("Queues"), installed == sources.end() ? Source() : **installed);
        return;
    }

    const std::vector<QueueRow> queues = mostStarvedFirst(m_queues.rows.all());
    if (queues.empty()) {
        canvas.notice(area, tr("No queues"), {});
        return;
    }
    const auto room =
        size_t(std::max((area.height() - legendLineHeight - barAxisHeight) / lowestQueueRow, 1.0));
    const size_t mostColumns =
        canvas.fillsFrame() ? std::max(size_t(area.width() / narrowestQueueColumn), size_t(1)) : 1;
    const size_t columns = std::min((queues.size() + room - 1) / room, mostColumns);
    const size_t shown = std::min(queues.size(), columns * room);
    const bool isAnyCut = std::ranges::any_of(
        queues, [](const QueueRow &queue) { return percentUsedBy(queue) > longestQuotaBar; });
    std::vector legend{canvas.swatch(tr("In use"), theme.colour(Use::Held)),
                       canvas.swatch(isAnyCut
                                         ? tr("Borrowed (cut off at %1)").arg(formatPercent(longestQuotaBar))
                                         : tr("Borrowed"),
                                     theme.colour(Use::Borrowed)),
                       canvas.swatch(tr("Lent"), theme.colour(Use::Lent)),
                       canvas.swatch(tr("Unused"), theme.colour(Use::Unused))};
    if (shown < queues.size())
        legend.push_back(canvas.swatch(tr("%1 more not shown").arg(queues.size() - shown), Qt::transparent));
    canvas.legend(area, legend);

    double end = 100;
    for (const QueueRow &queue : std::span(queues).first(shown))
        end = std::clamp(percentUsedBy(queue).value_or(0), end, longestQuotaBar);
    const size_t rows = (shown + columns - 1) / columns;
    const double rowHeight = canvas.rowHeight(area.height() - barAxisHeight, rows, 32);
    const double pitch = (area.width() + gapBetweenColumns) / double(columns);
    for (size_t first = 0; first < shown; first += rows) {
        const auto own = std::span(queues).subspan(first, std::min(rows, shown - first));
        drawQueueColumn(canvas,
                        {area.topLeft(), QSizeF(pitch - gapBetweenColumns, rowHeight * double(own.size()))},
                        own, std::span(queues).first(shown), end);
        area.translate(pitch, 0);
    }
}

Sheet QueuesFigure::sheet() const
{
    Sheet sheet{{{tr("Queue"), tr("Within"), tr("Flavor"), tr("Resource"), tr("Nominal"), tr("Used"),
                  tr("Borrowed")}}};
    for (const QueueRow &queue : m_queues.rows) {
        for (const Quota &quota : queue.quotas.empty() ? std::vector<QueueQuota>(1) : queue.quotas) {
            std::vector<SortKey> &row = sheet.rows.emplace_back(
                std::vector<SortKey>{queue.id.name, queue.above.join(u", "), quota.flavor, quota.resource});
            for (const std::optional<Quantity> &value : {quota.nominal, quota.used, quota.borrowed})
                row.push_back(numberKey(inBaseUnit(quota.resource, value)));
        }
    }
    return sheet;
}

} // namespace batchscope
