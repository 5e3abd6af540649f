#include "widgets/charts/figures/imageexport.h"

#include "models/support/format.h"
#include "widgets/charts/figures/fleetfigures.h"
#include "widgets/charts/figures/integrationsfigure.h"
#include "widgets/charts/figures/jobsfigure.h"
#include "widgets/charts/figures/nodebarsfigure.h"
#include "widgets/charts/figures/nodeloadfigure.h"
#include "widgets/charts/figures/overviewfigure.h"
#include "widgets/charts/figures/queuesfigure.h"
#include "widgets/charts/figures/rebalancefigure.h"
#include "widgets/charts/figures/timefigure.h"
#include "widgets/charts/figures/usagefigure.h"

#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>

namespace batchscope {

std::vector<std::unique_ptr<Figure>> allFigures()
{
    std::vector<std::unique_ptr<Figure>> figures;
    figures.push_back(std::make_unique<JobsFigure>());
    figures.push_back(std::make_unique<IntegrationsFigure>());
    for (const Measure measure : {Measure::Cpu, Measure::Memory, Measure::GpusHeld, Measure::GpuUse}) {
        figures.push_back(std::make_unique<NodeLoadFigure>(NodeView{measure}));
        figures.push_back(std::make_unique<TimeFigure>(poolChart(measure)));
        if (measure != Measure::GpuUse)
            figures.push_back(std::make_unique<NodeBarsFigure>(NodeView{measure}));
    }
    figures.push_back(std::make_unique<RebalanceFigure>());
    figures.push_back(std::make_unique<OverviewFigure>());
    figures.push_back(std::make_unique<QueuesFigure>());
    for (int view = 1; view < 8; ++view)
        figures.push_back(
            std::make_unique<JobsFigure>(JobsView{JobsView::Grouping(view / 2), view % 2 == 1}));
    for (const QString &event : jobEventNames()) {
        for (const TimeChart &chart : activityCharts({event})) {
            if (std::ranges::count(figures, chart.id, &Figure::id) == 0)
                figures.push_back(std::make_unique<TimeFigure>(chart));
        }
    }
    for (const FleetFigure::Part part : {FleetFigure::Part::Clusters, FleetFigure::Part::Integrations})
        figures.push_back(std::make_unique<FleetFigure>(part));
    for (int by = 0; by < usageGroupingKeys().size(); ++by)
        figures.push_back(std::make_unique<UsageFigure>(UsageGrouping(by)));
    return figures;
}

QString captionOf(const Figure &figure, const Analysis &analysis)
{
    constexpr qsizetype longestName = 60;
    QStringList parts{plainLine(analysis.context.shortName(), longestName)};
    if (analysis.context.isDemo)
        parts.prepend(tr("Demo data"));
    const QStringList &namespaces = analysis.settings.namespaces;
    if (figure.followsNamespaceFilter())
        parts.append(namespaces.isEmpty() ? tr("All namespaces")
                                          : tr("Namespace %1").arg(shortList(namespaces)));
    parts.append(
        formatTime(analysis.link.isDown() ? analysis.link.lastContact.value_or(analysis.at) : analysis.at));
    return parts.join(u" · "_s);
}

namespace {

void drawPage(QPaintDevice &device, const Figure &figure, const Analysis &analysis, const Theme &theme,
              QSize size)
{
    const QSizeF slide = figure.smallestPage();
    constexpr double margin = 30;
    const double scale = std::min(size.width() / slide.width(), size.height() / slide.height());

    QPainter painter(&device);
    painter.fillRect(QRect({}, size), theme.card);
    painter.scale(scale, scale);
    Canvas canvas(painter, theme);

    const QRectF page = QRectF({}, QSizeF(size) / scale).adjusted(margin, margin - 8, -margin, 12 - margin);
    canvas.text({page.topLeft(), QSizeF(page.width(), 30)}, figure.title(),
                {theme.text, Qt::AlignLeft, 22, QFont::DemiBold});
    canvas.text({page.left(), page.top() + 30, page.width(), 20}, figure.subtitle(analysis), {theme.muted});
    if (analysis.context.isDemo) {
        const QRectF badge(page.right() - 60, page.top() + 4, 60, 22);
        canvas.box(badge, mix(theme.card, theme.accent, 0.14), 11);
        canvas.text(badge, tr("Demo"), {theme.accent, Qt::AlignHCenter, 12, QFont::DemiBold});
    }
    const QRectF footer(page.left(), page.bottom() - 16, page.width(), 16);
    canvas.text(footer.adjusted(0, 0, -80, 0), captionOf(figure, analysis), {theme.muted, Qt::AlignLeft, 11});
    canvas.text(footer, u"Batchscope"_s, {theme.muted, Qt::AlignRight, 11, QFont::Medium});
    figure.draw(canvas, page.adjusted(0, 64, 0, -26), analysis);
}

} // namespace

QImage renderFigure(const Figure &figure, const Analysis &analysis, const Theme &theme, QSize size)
{
    QImage image(size, QImage::Format_ARGB32_Premultiplied);
    image.setText(u"Title"_s, figure.title());
    image.setText(u"Description"_s, captionOf(figure, analysis));
    drawPage(image, figure, analysis, theme, size);
    return image;
}

const QStringList &exportFormats()
{
    static const QStringList formats{u"png"_s, u"svg"_s, u"csv"_s};
    return formats;
}

Encode captureFigure(const Figure &figure, const Analysis &analysis, const Theme &theme,
                     const QString &format, QSize size)
{
    if (format == u"csv")
        return [sheet = figure.sheet(analysis)] { return sheet.toCsv(); };
    if (format == u"svg") {
        QBuffer buffer;
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        // Qt 6.4 would write a title or description unescaped, so these hold no text of the cluster's.
        svg.setTitle(u"Batchscope"_s);
        svg.setDescription(tr("A chart, with its title and caption drawn in it"));
        drawPage(svg, figure, analysis, theme, size);
        return [content = buffer.data()] { return content; };
    }
    return [image = renderFigure(figure, analysis, theme, size)] {
        QBuffer buffer;
        image.convertToFormat(QImage::Format_RGB32).save(&buffer, "PNG");
        return buffer.data();
    };
}

} // namespace batchscope
