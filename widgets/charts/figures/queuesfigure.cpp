#include "widgets/charts/figures/queuesfigure.h"

#include "models/cluster/requests.h"
#include "models/support/format.h"
#include "widgets/charts/plot/barplot.h"

#include <ranges>

namespace batchscope {
namespace {

constexpr double queueRowHeight = 26;
constexpr double lowestQueueRow = 16;

/// Where a column starts and ends, as shares of the width.
struct QueueColumn {
    double from;
    double to;
};
constexpr QueueColumn placeColumn{0, 0.23};
constexpr QueueColumn resourceColumn{0.23, 0.41};
constexpr QueueColumn barColumn{0.41, 0.62};
constexpr QueueColumn amountsColumn{0.62, 0.82};
constexpr QueueColumn countsColumn{0.81, 1};

struct Line {
    const QueueRow *queue;
    Quota quota;
};

/// A queue that has no GPU quota shows its first resource, so that none is missing.
std::vector<Line> linesOf(const SharedRows<QueueRow> &queues, QueuesFigure::Resources resources)
{
    std::vector<Line> lines;
    for (const QueueRow &queue : queues) {
        const size_t before = lines.size();
        for (const Quota &quota : queue.quotas) {
            if (resources == QueuesFigure::Resources::All || isGpuResource(quota.resource.toStdString()))
                lines.push_back({&queue, quota});
        }
        if (lines.size() == before)
            lines.push_back({&queue, queue.quotas.empty() ? Quota() : queue.quotas.front()});
    }
    return lines;
}

QString amount(const Quota &quota, const std::optional<Quantity> &value)
{
    const std::optional<double> number = inBaseUnit(quota.resource, value);
    return !number                       ? unknownMark()
           : quota.resource == u"memory" ? formatBytes(*number)
                                         : formatDecimal(*number);
}

QString figuresOf(const Line &line)
{
    const Quota &quota = line.quota;
    QString text = quota.nominal ? tr("%1 of %2").arg(amount(quota, quota.used), amount(quota, quota.nominal))
                   : quota.used  ? tr("%1, no quota set").arg(amount(quota, quota.used))
                                 : tr("no quota set");
    return quota.borrowed > Quantity() ? tr("%1, %2 borrowed").arg(text, amount(quota, quota.borrowed))
                                       : text;
}

QString placeOf(const QueueRow &queue)
{
    QStringList names(queue.above.rbegin(), queue.above.rend());
    return QStringList(names << queue.id.name).join(u" › "_s) +
           (queue.id.scheduler.gate == Gate::Job ? QString() : u" (%1)"_s.arg(queue.id.scheduler.name));
}

/// Picks the queue's jobs in the table.
QString filterFor(const QueueRow &queue, const SharedRows<QueueRow> &all)
{
    const QString byName = u"queue:"_s + queue.id.name;
    const auto namesakes =
        std::ranges::count(all, queue.id.name, [](const QueueRow &one) { return one.id.name; });
    return namesakes > 1 ? byName + u" scheduler:"_s + queue.id.scheduler.key() : byName;
}

/// Resources have different units, so each bar is a share of the largest amount of its own resource.
void drawQuotaBars(Canvas &canvas, const QRectF &rect, const std::vector<Line> &lines, size_t shown)
{
    QHash<QString, double> largest;
    for (const auto &[queue, quota] : lines)
        largest[quota.resource] =
            std::max({largest.value(quota.resource, 1e-9),
                      inBaseUnit(quota.resource, std::max(quota.nominal, quota.used)).value_or(0)});

    const Theme &theme = canvas.theme();
    PlotSeries own{theme.colour(JobState::Running)};
    PlotSeries borrowed{theme.colour(JobState::Pending)};
    PlotSeries unused{mix(theme.card, theme.muted, 0.2)};
    for (const Line &line : lines | std::views::take(shown)) {
        const Quota &quota = line.quota;
        const auto shareOf = [&](const std::optional<Quantity> &value) {
            return inBaseUnit(quota.resource, value).value_or(0) / largest[quota.resource];
        };
        const double used = shareOf(quota.used);
        borrowed.values.push_back(std::min(shareOf(quota.borrowed), used));
        own.values.push_back(used - borrowed.values.back());
        unused.values.push_back(std::max(shareOf(quota.nominal) - used, 0.0));
    }
    drawBarPlot(canvas, {.rect = rect, .rows = shown, .layers = {{0.56, {own, borrowed, unused}}}});
}

} // namespace

QString QueuesFigure::subtitle() const
{
    return qualified(tr("Requests against nominal quota, by cohort and queue"), m_queues.coverage,
                     m_from.queueSources());
}

double QueuesFigure::wantedHeight() const
{
    return queueRowHeight * double(linesOf(m_queues.rows, m_resources).size()) + 30;
}

double QueuesFigure::heightForAllRows() const
{
    return legendLineHeight + lowestQueueRow * double(linesOf(m_queues.rows, m_resources).size());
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
    const std::vector<Line> lines = linesOf(m_queues.rows, m_resources);
    if (lines.empty()) {
        QStringList schedulers;
        for (const SchedulerInfo &scheduler : m_from.schedulers)
            schedulers.append(scheduler.id.name);
        canvas.notice(area, tr("No queues"),
                      tr("This cluster has no %1 queue.").arg(schedulers.join(tr(" or "))));
        return;
    }
    const auto shown = std::min(lines.size(), size_t(std::max((area.height() - 26) / lowestQueueRow, 1.0)));
    std::vector legend{canvas.swatch(tr("In use"), theme.colour(JobState::Running)),
                       canvas.swatch(tr("Borrowed"), theme.colour(JobState::Pending)),
                       canvas.swatch(tr("Unused quota"), mix(theme.card, theme.muted, 0.2))};
    if (shown < lines.size())
        legend.push_back(canvas.swatch(tr("%1 more not shown").arg(lines.size() - shown), Qt::transparent));
    canvas.legend(area, legend);

    QRectF row(area.topLeft(), QSizeF(area.width(), canvas.rowHeight(area.height(), shown, 40)));
    const auto cell = [&](QueueColumn column) {
        const double gap = column.to < 1 ? 10 : 0;
        return QRectF(row.left() + row.width() * column.from, row.top(),
                      row.width() * (column.to - column.from) - gap, row.height());
    };
    const QRectF firstBar = cell(barColumn);
    drawQuotaBars(canvas, {firstBar.topLeft(), QSizeF(firstBar.width(), row.height() * double(shown))}, lines,
                  shown);
    for (const QueueRow *previous = nullptr; const Line &line : lines | std::views::take(shown)) {
        const QueueRow &queue = *line.queue;
        const QString counts =
            tr("%1 admitted, %2 pending").arg(formatCount(queue.admitted), formatCount(queue.pending));
        if (previous != &queue) {
            previous = &queue;
            canvas.text(cell(placeColumn), placeOf(queue), {theme.text});
            canvas.text(cell(countsColumn), queue.inactivity.isEmpty() ? counts : tr("Admits nothing"),
                        {queue.inactivity.isEmpty() ? theme.muted : theme.fault, Qt::AlignRight, 12});
        }
        const QString what = line.quota.flavor.isEmpty()
                                 ? line.quota.resource
                                 : tr("%1 · %2").arg(line.quota.flavor, line.quota.resource);
        canvas.text(cell(resourceColumn), what, {theme.muted, Qt::AlignLeft, 12});
        canvas.text(cell(amountsColumn), figuresOf(line), {theme.text, Qt::AlignLeft, 12});
        const QString explanation =
            QStringList{placeOf(queue), what + u": "_s + figuresOf(line), counts, queue.inactivity}
                .join(u'\n')
                .trimmed();
        canvas.addHitArea(
            {row, [explanation] { return QString(explanation); },
             Drilldown{.page = Drilldown::Page::Queues, .text = filterFor(queue, m_queues.rows)}});
        row.translate(0, row.height());
    }
}

Sheet QueuesFigure::sheet() const
{
    Sheet sheet{{{tr("Queue"), tr("Within"), tr("Flavor"), tr("Resource"), tr("Nominal"), tr("Used"),
                  tr("Borrowed")}}};
    for (const auto &[queue, quota] : linesOf(m_queues.rows, Resources::All)) {
        std::vector<SortKey> &row = sheet.rows.emplace_back(
            std::vector<SortKey>{queue->id.name, queue->above.join(u", "), quota.flavor, quota.resource});
        for (const std::optional<Quantity> &value : {quota.nominal, quota.used, quota.borrowed})
            row.push_back(numberKey(inBaseUnit(quota.resource, value)));
    }
    return sheet;
}

} // namespace batchscope
