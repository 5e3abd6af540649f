// A digest as pages to print.
#include "widgets/charts/digest/digestfile.h"

#include <QBuffer>
#include <QFontMetricsF>
#include <QPainter>
#include <QPdfWriter>

namespace batchscope {

namespace {

constexpr double pageMargin = 56;
constexpr double gridRowHeight = 22;
constexpr int gridPixels = 12;

/// The height that must be left on a page for a table to begin there. A short table is never split.
double leastHeightOf(const Digest::Grid &grid)
{
    constexpr qsizetype longestUnsplit = 8;
    return grid.rows.isEmpty()
               ? 0
               : gridRowHeight * double(grid.rows.size() > longestUnsplit ? 5 : grid.rows.size() + 2);
}

/// Puts blocks one below the other, and begins a new page when a block does not fit.
class DigestPages
{
public:
    DigestPages(QPdfWriter &writer, QString footer)
        : m_writer(writer),
          m_painter(&writer),
          m_canvas(m_painter, m_theme),
          m_footer(std::move(footer)),
          m_page(QRectF(0, 0, writer.width(), writer.height())
                     .adjusted(pageMargin, pageMargin, -pageMargin, -pageMargin - 10)),
          m_top(m_page.top())
    {
        drawFooter();
    }

    double width() const { return m_page.width(); }
    void skip(double height) { m_top += height; }

    void paragraph(const QString &text, const TextStyle &style, double indent = 0)
    {
        const double height = heightOf(text, style, width() - indent);
        drawWrapped(take(height).adjusted(indent, 0, 0, 0), text, style);
    }

    void lead(const QStringList &sentences)
    {
        const double top = m_top;
        for (const QString &sentence : sentences) {
            skip(m_top > top ? 8 : 0);
            paragraph(sentence, {m_theme.text, Qt::AlignLeft, 14}, 16);
        }
        m_canvas.box({m_page.left(), top, 3, m_top - top}, m_theme.accent, 0);
    }

    void tiles(const std::vector<Digest::Tile> &tiles)
    {
        constexpr double gap = 8;
        const TextStyle large{m_theme.text, Qt::AlignLeft, 18, QFont::DemiBold};
        const TextStyle small{m_theme.muted, Qt::AlignLeft, 9};
        const auto needOf = [&](const Digest::Tile &tile) {
            return std::max({m_canvas.widthOf(tile.value, large), m_canvas.widthOf(tile.note, small), 96.0});
        };
        double needed = 0;
        for (const Digest::Tile &tile : tiles)
            needed += needOf(tile);

        const QRectF row = take(72);
        const double extra = (row.width() + gap - needed) / double(tiles.size()) - gap;
        for (double left = row.left(); const Digest::Tile &tile : tiles) {
            const QRectF frame(left, row.top(), needOf(tile) + extra, row.height());
            m_canvas.box(frame, m_theme.border, 8);
            m_canvas.box(frame.adjusted(1, 1, -1, -1), m_theme.card, 7);
            const QRectF inside = frame.adjusted(10, 8, -2, 0);
            m_canvas.text({inside.topLeft(), QSizeF(inside.width(), 24)}, tile.value, large);
            m_canvas.text({inside.left(), inside.top() + 25, inside.width(), 16}, tile.caption,
                          {m_theme.text, Qt::AlignLeft, 11});
            m_canvas.text({inside.left(), inside.top() + 41, inside.width(), 14}, tile.note, small);
            left = frame.right() + gap;
        }
    }

    void note(const QString &text, const QColor &fill)
    {
        const TextStyle style{m_theme.text, Qt::AlignLeft, 12};
        const QRectF box = take(heightOf(text, style, width() - 24) + 18);
        m_canvas.box(box, fill, 7);
        drawWrapped(box.adjusted(12, 9, -12, 0), text, style);
    }

    /// Draws a heading. It goes on a new page unless a height of `following` is left below it.
    void heading(const QString &text, double following)
    {
        constexpr double above = 26;
        makeRoom(above + 26 + following);
        skip(m_top > m_page.top() ? above : 0);
        m_canvas.text(take(26), text, {m_theme.text, Qt::AlignLeft, 17, QFont::DemiBold});
    }

    void picture(const DigestPicture &picture)
    {
        m_painter.save();
        picture.figure->draw(m_canvas, take(picture.size.height()));
        m_painter.restore();
        skip(8);
    }

    void grid(const Digest::Grid &grid)
    {
        const std::vector<double> widths = widthsOf(grid);
        const auto header = [&] { gridRow(grid.header, widths, {m_theme.muted, Qt::AlignLeft, 11}); };
        makeRoom(leastHeightOf(grid));
        header();
        constexpr int lastTogether = 3;
        for (qsizetype left = grid.rows.size(); const QStringList &row : grid.rows) {
            // The last rows go to the next page together, with the total.
            if (makeRoom(gridRowHeight * (left-- == lastTogether ? lastTogether + 1 : 1)))
                header();
            gridRow(row, widths, {m_theme.text, Qt::AlignLeft, gridPixels});
        }
        if (!grid.total.isEmpty())
            gridRow(grid.total, widths, {m_theme.text, Qt::AlignLeft, gridPixels, QFont::DemiBold});
    }

private:
    static constexpr int wrapping = Qt::TextWordWrap | Qt::AlignTop;

    static double heightOf(const QString &text, const TextStyle &style, double width)
    {
        return QFontMetricsF(figureFont(style.pixels, style.weight))
            .boundingRect({0, 0, width - 4, 1e4}, wrapping, text)
            .height();
    }

    void drawWrapped(const QRectF &rect, const QString &text, const TextStyle &style)
    {
        m_painter.setFont(figureFont(style.pixels, style.weight));
        m_painter.setPen(style.colour);
        m_painter.drawText(rect, wrapping | Qt::TextDontClip, text);
    }

    /// Returns the width of each column. The first column gets the room that the others leave.
    std::vector<double> widthsOf(const Digest::Grid &grid) const
    {
        std::vector<double> widths(size_t(grid.header.size()));
        for (const QStringList &row : grid.rows + QList{grid.header, grid.total}) {
            for (qsizetype column = 1; column < row.size(); ++column)
                widths[size_t(column)] = std::max(
                    widths[size_t(column)],
                    m_canvas.widthOf(row[column], {.pixels = gridPixels, .weight = QFont::DemiBold}) + 18);
        }
        widths.front() = std::max(width() - std::accumulate(widths.begin(), widths.end(), 0.0), 60.0);
        return widths;
    }

    void gridRow(const QStringList &cells, const std::vector<double> &widths, TextStyle style)
    {
        const QRectF row = take(gridRowHeight);
        double left = row.left();
        for (qsizetype column = 0; column < cells.size(); ++column) {
            style.alignment = column == 0 ? Qt::AlignLeft : Qt::AlignRight;
            m_canvas.text({left, row.top(), widths[size_t(column)], row.height()}, cells[column], style);
            left += widths[size_t(column)];
        }
        if (style.weight == QFont::Normal)
            m_canvas.box({row.left(), row.bottom() - 0.5, row.width(), 0.7}, m_theme.border, 0);
    }

    /// Begins a new page if `height` does not fit on this one. Returns whether it did.
    bool makeRoom(double height)
    {
        if (m_top + height <= m_page.bottom() || m_top <= m_page.top())
            return false;
        m_writer.newPage();
        m_top = m_page.top();
        drawFooter();
        return true;
    }

    QRectF take(double height)
    {
        makeRoom(height);
        return {m_page.left(), std::exchange(m_top, m_top + height), width(), height};
    }

    void drawFooter()
    {
        const QRectF line(m_page.left(), m_page.bottom() + 22, width(), 14);
        m_canvas.text(line.adjusted(0, 0, -30, 0), m_footer, {m_theme.muted, Qt::AlignLeft, 9});
        m_canvas.text(line, QString::number(++m_pages), {m_theme.muted, Qt::AlignRight, 9});
    }

    const Theme &m_theme = Theme::light();
    QPdfWriter &m_writer;
    QPainter m_painter;
    Canvas m_canvas;
    QString m_footer;
    QRectF m_page;
    double m_top = 0;
    int m_pages = 0;
};

void layOutDigest(const Digest &digest, DigestPages &pages)
{
    const Theme &theme = Theme::light();
    const TextStyle muted{theme.muted, Qt::AlignLeft, 12};
    pages.paragraph(digest.title(), {theme.text, Qt::AlignLeft, 26, QFont::DemiBold});
    pages.skip(3);
    pages.paragraph(digest.subtitle(), muted);
    pages.skip(20);
    pages.lead(digest.sentences());
    pages.skip(20);
    pages.tiles(digest.tiles());
    pages.skip(10);
    pages.note(digest.coverage(),
               digest.isWellRecorded() ? theme.window : mix(theme.card, theme.warning, 0.16));

    for (const auto &[heading, text, kind, grid] : digest.sections()) {
        const DigestPicture picture = DigestPicture::of(digest, kind, pages.width());

        pages.heading(heading, 44 + (picture.figure ? picture.size.height() : leastHeightOf(grid)));
        if (!text.isEmpty())
            pages.paragraph(text, muted);
        pages.skip(8);
        if (picture.figure)
            pages.picture(picture);
        if (!grid.rows.isEmpty())
            pages.grid(grid);
    }
    pages.heading(tr("How to read this"), 130);
    for (const QString &note : digest.notes()) {
        pages.paragraph(note, {theme.muted, Qt::AlignLeft, 11});
        pages.skip(4);
    }
}

} // namespace

QByteArray digestAsPdf(const Digest &digest)
{
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    QPdfWriter writer(&file);
    writer.setTitle(digest.title());
    writer.setCreator(u"Batchscope"_s);
    writer.setPageSize(QPageSize(QPageSize::A4));
    writer.setPageMargins({});
    // At 96 dpi, a figure's units have the same size as on a screen.
    writer.setResolution(96);
    {
        DigestPages pages(writer, digest.footer() + u" · "_s + digest.subtitle());
        layOutDigest(digest, pages);
    }
    return file.data();
}

} // namespace batchscope
