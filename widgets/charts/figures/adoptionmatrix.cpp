#include "widgets/charts/figures/adoptionmatrix.h"

#include "models/support/format.h"

#include <QPainter>
#include <QtMath>

#include <set>

namespace batchscope {

namespace {

constexpr int clusterNamePixels = 11;
constexpr double longestClusterName = 170;
/// Slanted names reach beyond the last column.
constexpr double roomForSlant = 60;
constexpr double slantDegrees = 60;

enum class UseMark { Managed, Bypassed, Unused, OffWithJobs, Off, NoKueue, Unknown };

double widthOfName(const QString &name)
{
    return std::min(QFontMetricsF(figureFont(clusterNamePixels, QFont::DemiBold)).horizontalAdvance(name),
                    longestClusterName);
}

double widestNameIn(const Adoption &adoption)
{
    double widest = 0;
    for (const ClusterAdoption &cluster : adoption.clusters)
        widest = std::max(widest, widthOfName(cluster.context.shortName()));
    return widest;
}

IntegrationUse useIn(const ClusterAdoption &cluster, const AdoptionRow &row)
{
    if (!row.name.isEmpty())
        return cluster.use(row.name);
    IntegrationUse all{.enabled = cluster.otherwise.enabled};
    for (const IntegrationUse &use : cluster.uses) {
        all.enabled = std::max(all.enabled, use.enabled);
        if (use.jobs)
            all.jobs = all.jobs.value_or(JobTally()) += *use.jobs;
    }
    return all;
}

UseMark markOf(const ClusterAdoption &cluster, const IntegrationUse &use)
{
    const JobTally jobs = use.jobs.value_or(JobTally());
    if (jobs.managed > 0)
        return UseMark::Managed;
    // Show the jobs of a cluster without Kueue too, since they count in the totals.
    if (cluster.hasKueue == false)
        return jobs.total() > 0 ? UseMark::OffWithJobs : UseMark::NoKueue;
    if (use.enabled == false)
        return jobs.total() > 0 ? UseMark::OffWithJobs : UseMark::Off;
    if (!use.enabled || !use.jobs || !jobs.isTold())
        return UseMark::Unknown;
    return jobs.unmanaged > 0 ? UseMark::Bypassed : UseMark::Unused;
}

void drawOutline(Canvas &canvas, const QRectF &rect, const QPen &pen)
{
    canvas.painter().setPen(pen);
    canvas.painter().setBrush(Qt::NoBrush);
    canvas.painter().drawRoundedRect(rect, 3, 3);
}

/// Draws the mark, and returns a colour for text on top of it.
QColor drawUseMark(Canvas &canvas, const QRectF &rect, UseMark mark, double share = 100)
{
    const Theme &theme = canvas.theme();
    if (mark == UseMark::Off || mark == UseMark::Unknown) {
        canvas.text(rect, mark == UseMark::Off ? u"·"_s : u"?"_s, {theme.muted, Qt::AlignHCenter, 12});
    } else if (mark == UseMark::Unused) {
        drawOutline(canvas, rect.adjusted(0.5, 0.5, -0.5, -0.5), QPen(theme.good, 1));
    } else if (mark == UseMark::NoKueue) {
        const QPointF half(std::min(rect.width() / 2, 4.0), -4);
        canvas.painter().setPen(QPen(theme.muted, 1));
        canvas.painter().drawLine(QLineF(rect.center() - half, rect.center() + half));
    } else {
        const QColor fill = mark == UseMark::Managed ? mix(theme.card, theme.good, 0.22 + 0.78 * share / 100)
                            : mark == UseMark::Bypassed ? mix(theme.card, theme.warning, 0.55)
                                                        : mix(theme.card, theme.muted, 0.25);
        canvas.box(rect, fill, 3);
        return readableOn(fill);
    }
    return theme.muted;
}

void drawDifference(Canvas &canvas, const QRectF &rect)
{
    drawOutline(canvas, rect, QPen(canvas.theme().accent, 1.8));
}

/// Draws the managed share or counts in the longest form that fits the cell. It draws nothing if no form
/// fits, so a number is never cut off.
void drawFigures(Canvas &canvas, const QRectF &cell, const JobTally &jobs, bool isOfPeriod, const QColor &ink)
{
    const QString share = formatManagedShare(jobs.share());
    const QString counts =
        tr("%1 of %2").arg(formatCount(jobs.managed), formatCount(jobs.managed + jobs.unmanaged));
    for (const auto &[text, pixels] :
         {std::pair(isOfPeriod ? share : counts, 11), {share, 11}, {share.chopped(1), 9}}) {
        // Measure a share as if it had two digits, so that "5%" loses its percent sign whenever "50%" in the
        // next cell does.
        if (const TextStyle style{ink, Qt::AlignHCenter, pixels};
            canvas.widthOf(text == share ? share.rightJustified(3, u'8') : text, style) + 1 <= cell.width()) {
            canvas.text(cell, text, style);
            return;
        }
    }
}

QString explainUse(const ClusterAdoption &cluster, const AdoptionRow &row, const IntegrationUse &use)
{
    QStringList lines{tr("%1 in %2").arg(row.label, cluster.context.shortName()),
                      tr("Kueue: %1").arg(cluster.describeKueue()),
                      tr("Enabled: %1").arg(formatYesNo(use.enabled))};
    lines.append(use.jobs && use.jobs->isTold()
                     ? tr("%1 managed by Kueue, %2 not")
                           .arg(countOf(use.jobs->managed, "job", "jobs"), formatCount(use.jobs->unmanaged))
                     : tr("Its use is unknown"));
    if (!cluster.problem.isEmpty())
        lines.append(plainLine(cluster.problem));
    return lines.join(u'\n');
}

} // namespace

AdoptionMatrix::AdoptionMatrix(const Adoption &adoption, double width)
    : m_adoption(adoption), m_columnWidth(width / double(std::max(adoption.clusters.size(), size_t(1))))
{
    if (!hasUprightNames())
        m_columnWidth = (width - roomForSlant) / double(adoption.clusters.size());
}

double AdoptionMatrix::wantedWidth(const Adoption &adoption)
{
    const auto clusters = double(adoption.clusters.size());
    const double upright = clusters * std::max(widestNameIn(adoption) + 8, 70.0);
    return upright <= 400 ? upright
                          : roomForSlant + clusters * std::clamp(500 / clusters, narrowestColumn + 4, 44.0);
}

bool AdoptionMatrix::hasUprightNames() const
{
    return m_columnWidth >= std::max(widestNameIn(m_adoption) + 4, 50.0);
}

double AdoptionMatrix::headerHeight() const
{
    return hasUprightNames() ? 36 : widestNameIn(m_adoption) * std::sin(qDegreesToRadians(slantDegrees)) + 16;
}

void AdoptionMatrix::drawHeader(Canvas &canvas, const QRectF &header) const
{
    const Theme &theme = canvas.theme();
    const bool isUpright = hasUprightNames();
    QRectF column(header.topLeft(), QSizeF(m_columnWidth, header.height()));
    for (const ClusterAdoption &cluster : m_adoption.clusters) {
        const bool differs = !cluster.differences.isEmpty();
        TextStyle style{differs                     ? theme.accent
                        : cluster.problem.isEmpty() ? theme.text
                                                    : theme.muted,
                        Qt::AlignLeft, clusterNamePixels, differs ? QFont::DemiBold : QFont::Normal};
        if (isUpright) {
            const QRectF line(column.left(), column.bottom() - 34, column.width(), 15);
            style.alignment = Qt::AlignHCenter;
            canvas.text(line, cluster.context.shortName(), style);
            canvas.text(line.translated(0, 15),
                        cluster.hasKueue == false ? tr("no Kueue") : cluster.kueueVersion,
                        {cluster.kueueDiffers ? theme.accent : theme.muted, Qt::AlignHCenter, 10});
        } else {
            canvas.painter().save();
            canvas.painter().translate(column.center().x() - 1, column.bottom() - 6);
            canvas.painter().rotate(-slantDegrees);
            // Elide the middle, since long names usually differ at their start or end.
            const QFontMetricsF metrics(figureFont(style.pixels, style.weight));
            canvas.text({0, -7, longestClusterName, 14},
                        metrics.elidedText(cluster.context.shortName(), Qt::ElideMiddle, longestClusterName),
                        style);
            canvas.painter().restore();
        }
        const auto explain = [&cluster] {
            return QStringList{plainLine(cluster.context.name), tr("Kueue: %1").arg(cluster.describeKueue()),
                               capitalised(cluster.differences.join(u", ")), plainLine(cluster.problem)}
                .join(u'\n')
                .trimmed();
        };
        canvas.addHitArea(
            {column, explain,
             Drilldown{.page = Drilldown::Page::Integrations, .context = cluster.context.name}});
        column.translate(m_columnWidth, 0);
    }
}

void AdoptionMatrix::drawRow(Canvas &canvas, const QRectF &rect, const AdoptionRow &row) const
{
    QRectF column(rect.topLeft(), QSizeF(m_columnWidth, rect.height()));
    const double padding = std::max(rect.height() * 0.13, (rect.height() - 44) / 2);
    const double gap = m_columnWidth < 30 ? 2 : 3.5;
    for (const ClusterAdoption &cluster : m_adoption.clusters) {
        const IntegrationUse use = useIn(cluster, row);
        const JobTally jobs = use.jobs.value_or(JobTally());
        const UseMark mark = markOf(cluster, use);
        const QRectF cell = column.adjusted(gap, padding, -gap, -padding);
        const QColor ink = drawUseMark(canvas, cell, mark, jobs.share().value_or(0));
        if (jobs.share() && mark != UseMark::NoKueue && mark != UseMark::Unknown)
            drawFigures(canvas, cell, jobs, m_adoption.period.has_value(), ink);
        if (row.name.isEmpty() ? cluster.kueueDiffers : use.differs)
            drawDifference(canvas, cell.adjusted(-1.5, -1.5, 1.5, 1.5));
        canvas.addHitArea(
            {column, [&cluster, &row] { return explainUse(cluster, row, useIn(cluster, row)); },
             Drilldown{.page = Drilldown::Page::Integrations, .context = cluster.context.name}});
        column.translate(m_columnWidth, 0);
    }
}

std::vector<Canvas::LegendEntry> AdoptionMatrix::legend(Canvas &canvas,
                                                        const std::vector<const AdoptionRow *> &rows) const
{
    std::set<UseMark> marks;
    for (const ClusterAdoption &cluster : m_adoption.clusters) {
        for (const AdoptionRow *row : rows)
            marks.insert(markOf(cluster, useIn(cluster, *row)));
    }
    const std::array labels{tr("Share managed"), tr("On, but no job managed"),
                            tr("On, no jobs"),   tr("Off, with jobs"),
                            tr("Off"),           tr("No Kueue"),
                            tr("Unknown")};
    std::vector<Canvas::LegendEntry> entries;
    entries.reserve(marks.size() + 1);
    for (const UseMark mark : marks)
        entries.push_back({labels.at(size_t(mark)),
                           [&canvas, mark](const QRectF &rect) { drawUseMark(canvas, rect, mark); }});
    if (!m_adoption.describeDifferences().isEmpty())
        entries.push_back(
            {tr("Unlike its group"), [&canvas](const QRectF &rect) { drawDifference(canvas, rect); }});
    return entries;
}

} // namespace batchscope
