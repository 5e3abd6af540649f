// A digest as one web page.
#include "widgets/charts/digest/digestfile.h"

#include <QBuffer>
#include <QPainter>

namespace batchscope {

namespace {

constexpr auto digestStyle = R"(
body { margin: 0; padding: 32px 16px; background: %1; color: %2; font: 15px/1.5 Inter, system-ui, sans-serif; font-variant-ligatures: none; }
main { max-width: 820px; margin: auto; padding: 44px 48px 32px; background: %3; border: 1px solid %4; border-radius: 14px; }
h1 { margin: 0; font-size: 30px; letter-spacing: -.02em; }
h2 { margin: 44px 0 2px; font-size: 19px; letter-spacing: -.01em; break-after: avoid; }
p { margin: 0 0 12px; color: %5; }
p, li, td:first-child { overflow-wrap: anywhere; }
.lead { margin: 26px 0; padding: 0 0 0 18px; border-left: 3px solid %6; list-style: none; font-size: 16.5px; }
.lead li + li { margin-top: 9px; }
.tiles { display: flex; flex-wrap: wrap; gap: 8px; margin: 0 0 14px; }
.tiles div { flex: 1 1 auto; padding: 12px 11px; border: 1px solid %4; border-radius: 10px; font-size: 13px; }
.tiles b { display: block; font-size: 20px; letter-spacing: -.02em; }
.tiles small { display: block; color: %5; font-size: 12px; }
.coverage { padding: 10px 14px; border-radius: 8px; background: %1; color: %2; font-size: 14px; }
.coverage.gaps { background: %7; }
img { display: block; width: 100%; height: auto; margin: 12px 0; }
.scrolls { overflow-x: auto; margin-top: 10px; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 0 6px 16px; border-bottom: 1px solid %4; text-align: right; white-space: nowrap; }
th { color: %5; font-size: 12.5px; font-weight: 500; }
th:first-child, td:first-child { min-width: 9em; padding-left: 0; text-align: left; white-space: normal; }
tfoot td { border: none; font-weight: 600; }
.notes { padding-left: 18px; color: %5; font-size: 13px; }
footer { margin-top: 28px; color: %5; font-size: 12px; }
@media (max-width: 640px) { body { padding: 0; } main { padding: 24px 16px; border: none; } }
@media print { body { padding: 0; background: none; } main { padding: 0; border: none; } tr, img { break-inside: avoid; } }
)";

/// Wraps escaped text in an element. All text in the page's body must go through this function.
QString element(const char *tag, const QString &text, const char *attributes = "")
{
    return u"<%1%2>%3</%1>"_s.arg(QLatin1StringView(tag), QLatin1StringView(attributes),
                                  text.toHtmlEscaped());
}

QString elements(const char *tag, const QStringList &texts)
{
    QString html;
    for (const QString &text : texts)
        html += element(tag, text);
    return html;
}

QString tableOf(const Digest::Grid &grid)
{
    if (grid.rows.isEmpty())
        return {};
    QString html = u"<div class=\"scrolls\"><table><thead><tr>"_s + elements("th", grid.header) +
                   u"</tr></thead><tbody>\n"_s;
    for (const QStringList &row : grid.rows)
        html += u"<tr>"_s + elements("td", row) + u"</tr>\n"_s;
    html += u"</tbody>"_s;
    if (!grid.total.isEmpty())
        html += u"<tfoot><tr>"_s + elements("td", grid.total) + u"</tr></tfoot>"_s;
    return html + u"</table></div>\n"_s;
}

/// Embeds the chart as a PNG, which looks the same on every computer. Text in an SVG would not.
QString imageOf(const DigestPicture &picture)
{
    if (!picture.figure)
        return {};
    constexpr double sharpness = 2;
    QImage image((picture.size * sharpness).toSize(), QImage::Format_RGB32);
    image.fill(Theme::light().card);
    QPainter painter(&image);
    painter.scale(sharpness, sharpness);
    Canvas canvas(painter, Theme::light());
    picture.figure->draw(canvas, {{}, picture.size});
    painter.end();

    QBuffer png;
    image.save(&png, "PNG");
    return u"<img alt=\"%1\" width=\"%2\" height=\"%3\" src=\"data:image/png;base64,%4\">\n"_s.arg(
        picture.figure->title().toHtmlEscaped(), QString::number(qRound(picture.size.width())),
        QString::number(qRound(picture.size.height())), QLatin1StringView(png.data().toBase64()));
}

} // namespace

QByteArray digestAsHtml(const Digest &digest)
{
    const Theme &theme = Theme::light();
    const QString style =
        QString::fromLatin1(digestStyle)
            .arg(theme.window.name(), theme.text.name(), theme.card.name(), theme.border.name(),
                 theme.muted.name(), theme.accent.name(), mix(theme.card, theme.warning, 0.16).name());
    QString html = u"<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                   "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src "
                   "data:; style-src 'unsafe-inline'\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"_s +
                   element("title", digest.title() + u" · "_s + digest.subtitle()) + u"\n<style>"_s + style +
                   u"</style></head>\n<body><main>\n"_s;

    html += element("h1", digest.title()) + element("p", digest.subtitle());
    html +=
        u"\n<ul class=\"lead\">"_s + elements("li", digest.sentences()) + u"</ul>\n<div class=\"tiles\">"_s;
    for (const auto &[value, caption, note] : digest.tiles())
        html += u"<div>"_s + element("b", value) + element("span", caption) + element("small", note) +
                u"</div>"_s;
    html +=
        u"</div>\n"_s + element("p", digest.coverage(),
                                digest.isWellRecorded() ? " class=\"coverage\"" : " class=\"coverage gaps\"");

    constexpr double textWidth = 820;
    for (const auto &[heading, text, picture, grid] : digest.sections())
        html += u'\n' + element("h2", heading) + (text.isEmpty() ? QString() : element("p", text)) +
                imageOf(DigestPicture::of(digest, picture, textWidth)) + tableOf(grid);
    html += element("h2", tr("How to read this")) + u"<ul class=\"notes\">"_s +
            elements("li", digest.notes()) + u"</ul>\n"_s;
    return QString(html + element("footer", digest.footer()) + u"\n</main></body></html>\n"_s).toUtf8();
}

} // namespace batchscope
