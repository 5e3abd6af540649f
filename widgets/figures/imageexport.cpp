#include "widgets/figures/imageexport.h"

#include "models/support/files.h"
#include "models/support/format.h"
#include "widgets/figures/integrationsfigure.h"
#include "widgets/figures/jobsfigure.h"
#include "widgets/figures/nodeloadfigure.h"
#include "widgets/figures/timefigure.h"

#include <QBuffer>
#include <QPainter>

namespace batchscope {

std::vector<std::unique_ptr<Figure>> allFigures()
{
    std::vector<std::unique_ptr<Figure>> figures;
    figures.push_back(std::make_unique<JobsFigure>());
    figures.push_back(std::make_unique<IntegrationsFigure>());
    for (const Measure measure : {Measure::Cpu, Measure::Memory, Measure::Gpu})
        figures.push_back(std::make_unique<NodeLoadFigure>(measure));
    for (const QString &event : jobEventNames()) {
        for (const TimeChart &chart : activityCharts({event})) {
            if (std::ranges::count(figures, chart.id, &Figure::id) == 0)
                figures.push_back(std::make_unique<TimeFigure>(chart));
        }
    }
    return figures;
}

QString captionOf(const Figure &figure, const Analysis &analysis)
{
    constexpr qsizetype longestName = 60;
    QStringList parts{plainLine(analysis.context.name, longestName)};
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

QImage renderFigure(const Figure &figure, const Analysis &analysis, const Theme &theme, QSize size)
{
    // Laid out as for a small slide and then scaled, so that text stays in proportion at any size.
    constexpr QSizeF slide(880, 495);
    constexpr double margin = 30;
    const double scale = std::min(size.width() / slide.width(), size.height() / slide.height());

    QImage image(size, QImage::Format_ARGB32_Premultiplied);
    image.fill(theme.card);
    image.setText(u"Title"_s, figure.title());
    image.setText(u"Description"_s, captionOf(figure, analysis));
    QPainter painter(&image);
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
    painter.end();
    return image;
}

Result<void> savePng(const QImage &image, const QString &path)
{
    QBuffer buffer;
    if (!image.convertToFormat(QImage::Format_RGB32).save(&buffer, "PNG"))
        return fail(tr("Cannot write %1: there is not enough memory for the image.").arg(path));
    return replaceFile(path, buffer.data());
}

} // namespace batchscope
