#include "widgets/charts/figures/imageexport.h"

#include "models/support/text.h"

#include <QBuffer>
#include <QImageReader>
#include <QPainter>
#include <QSvgGenerator>

namespace batchscope {

QString captionOf(const Figure &figure)
{
    constexpr qsizetype longestName = 60;
    const Scope &scope = figure.scope();
    QStringList parts{plainLine(scope.context.shortName(), longestName)};
    if (scope.context.isDemo)
        parts.prepend(tr("Demo data"));
    const QStringList &namespaces = scope.namespaces;
    if (figure.followsNamespaceFilter())
        parts.append(namespaces.isEmpty()
                         ? tr("All namespaces")
                         : (namespaces.size() == 1 ? tr("Namespace %1") : tr("Namespaces %1"))
                               .arg(shortList(namespaces)));
    parts.append(figure.describeTime());
    return parts.join(u" · "_s);
}

QString pictureNameOf(const Scope &scope, const QString &id, const QString &format)
{
    return u"%1_%2_%3.%4"_s.arg(asFileName(scope.context.shortName()),
                                toDateTime(scope.at).date().toString(Qt::ISODate), id, format);
}

bool isBlank(const Figure &figure)
{
    QImage unseen(1, 1, QImage::Format_RGB32);
    QPainter painter(&unseen);
    Canvas canvas(painter, Theme::light());
    figure.draw(canvas, QRectF({}, figure.smallestPage()));
    return canvas.isBlank();
}

std::optional<Scope> scopeOfPicture(const QString &path)
{
    const QImageReader reader(path, "png");
    const std::optional<Timestamp> at = parseRfc3339(reader.text(u"Time"_s).toStdString());
    return at ? std::optional(Scope{.context = {reader.text(u"Context"_s)}, .at = *at}) : std::nullopt;
}

namespace {

void drawPage(QPaintDevice &device, const Figure &figure, const Theme &theme, QSize size)
{
    constexpr double margin = 30;

    constexpr double smallestLegibleScale = 0.75;
    const QSizeF slide =
        figure.smallestPage().expandedTo({0, std::min(figure.heightForAllRows() + roomAroundFigure.height(),
                                                      size.height() / smallestLegibleScale)});
    const double scale = std::min(size.width() / slide.width(), size.height() / slide.height());

    QPainter painter(&device);
    painter.fillRect(QRect({}, size), theme.card);
    painter.scale(scale, scale);
    Canvas canvas(painter, theme);
    canvas.fillFrame();
    const QRectF page = QRectF({}, QSizeF(size) / scale).adjusted(margin, margin - 8, -margin, 12 - margin);
    canvas.text({page.topLeft(), QSizeF(page.width(), 30)}, figure.title(),
                {theme.text, Qt::AlignLeft, 22, QFont::DemiBold});
    canvas.text({page.left(), page.top() + 30, page.width(), 20}, figure.subtitle(), {theme.muted});
    if (figure.scope().context.isDemo) {
        const QRectF badge(page.right() - 60, page.top() + 4, 60, 22);
        canvas.box(badge, mix(theme.card, theme.accent, 0.14), 11);
        canvas.text(badge, tr("Demo"), {theme.accent, Qt::AlignHCenter, 12, QFont::DemiBold});
    }
    const QRectF footer(page.left(), page.bottom() - 16, page.width(), 16);
    canvas.text(footer.adjusted(0, 0, -80, 0), captionOf(figure), {theme.muted, Qt::AlignLeft, 11});
    canvas.text(footer, u"Batchscope"_s, {theme.muted, Qt::AlignRight, 11, QFont::Medium});
    figure.draw(canvas, page.adjusted(0, 64, 0, -26));
}

} // namespace

QImage renderFigure(const Figure &figure, const Theme &theme, QSize size)
{
    QImage image(size, QImage::Format_ARGB32_Premultiplied);
    image.setText(u"Title"_s, figure.title());
    image.setText(u"Description"_s, captionOf(figure));
    image.setText(u"Context"_s, figure.scope().context.name);
    image.setText(u"Time"_s, toRfc3339(figure.scope().at));
    drawPage(image, figure, theme, size);
    return image;
}

const QStringList &exportFormats()
{
    static const QStringList formats{u"png"_s, u"svg"_s, u"csv"_s};
    return formats;
}

Encode captureFigure(const Figure &figure, const Theme &theme, const QString &format, QSize size)
{
    if (format == u"csv")
        return [sheet = figure.sheet()] { return sheet.toCsv(); };
    if (format == u"svg") {
        QBuffer buffer;
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        // Qt 6.4 would write a title or description unescaped, so these hold no text of the cluster's.
        svg.setTitle(u"Batchscope"_s);
        svg.setDescription(tr("A chart, with its title and caption drawn in it"));
        drawPage(svg, figure, theme, size);
        // A viewer would otherwise let the font redraw "8x22b" as "8×22b".
        return [content = buffer.buffer().replace("<svg ", "<svg style=\"font-variant-ligatures: none\" ")] {
            return content;
        };
    }
    return [image = renderFigure(figure, theme, size)] {
        QBuffer buffer;
        image.convertToFormat(QImage::Format_RGB32).save(&buffer, "PNG");
        return buffer.data();
    };
}

} // namespace batchscope
