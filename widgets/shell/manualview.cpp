#include "widgets/shell/manualview.h"

#include "models/support/manual.h"
#include "models/support/text.h"
#include "widgets/kit/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QEvent>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace batchscope {

namespace {

/// Returns a cursor that selects each run of equally formatted text. Changing a format can merge such runs,
/// so they are gathered first.
QList<QTextCursor> runsOfTextIn(QTextDocument &document)
{
    QList<QTextCursor> runs;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        for (auto run = block.begin(); !run.atEnd(); ++run) {
            QTextCursor &cursor = runs.emplaceBack(&document);
            cursor.setPosition(run.fragment().position());
            cursor.setPosition(run.fragment().position() + run.fragment().length(), QTextCursor::KeepAnchor);
        }
    }
    return runs;
}

void styleParagraph(const QTextBlock &block, const Theme &theme)
{
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    const bool isCode = format.hasProperty(QTextFormat::BlockCodeLanguage);
    if (isCode) {
        format.setBackground(theme.track);
        format.setNonBreakableLines(false);
    }
    const bool isPicture = block.text() == QChar(QChar::ObjectReplacementCharacter);
    const double gap = cursor.currentTable() || isCode ? 0 : block.textList() ? 3 : 9;
    format.setTopMargin(format.headingLevel() > 1 ? 22 : gap);
    format.setBottomMargin(gap);
    format.setLineHeight(isPicture || isCode ? 100 : 118, QTextBlockFormat::ProportionalHeight);
    cursor.setBlockFormat(format);
}

/// Without a frame, a light screenshot has no edge on a light page.
void drawFrameOn(QImage &picture)
{
    picture.convertTo(QImage::Format_RGB32);
    if (picture.isNull())
        return;
    QPainter painter(&picture);
    painter.setPen(Theme::current().border);
    painter.drawRect(picture.rect().adjusted(0, 0, -1, -1));
}

void styleTable(QTextTable &table, const Theme &theme)
{
    QTextTableFormat format = table.format();
    format.setBorder(1);
    format.setBorderCollapse(true);
    format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    format.setBorderBrush(theme.border);
    format.setCellPadding(6);
    format.setCellSpacing(0);
    table.setFormat(format);
}

} // namespace

ManualView::ManualView()
{
    setObjectName(u"manualPage"_s);
    setAccessibleName(tr("Page of the manual"));
    setFrameShape(QFrame::NoFrame);
    setOpenExternalLinks(true);
    document()->setDocumentMargin(24);
    connect(this, &QTextBrowser::sourceChanged, this, [this](const QUrl &page) {
        restyle();
        scrollToHeading(page.fragment());
    });
}

void ManualView::resizeEvent(QResizeEvent *event)
{
    QTextBrowser::resizeEvent(event);
    fitPictures();
}

void ManualView::changeEvent(QEvent *event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        restyle();
}

void ManualView::restyle()
{
    const Theme &theme = Theme::current();
    QTextCursor all(document());
    all.beginEditBlock();
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
        styleParagraph(block, theme);
    for (QTextFrame *frame : document()->rootFrame()->childFrames()) {
        if (auto *table = qobject_cast<QTextTable *>(frame))
            styleTable(*table, theme);
    }
    for (QTextCursor &run : runsOfTextIn(*document())) {
        QTextCharFormat format = run.charFormat();
        if (format.isAnchor())
            format.setForeground(theme.accent);
        if (format.fontFixedPitch()) {
            format.setFontFamilies({u"monospace"_s});
            format.setFontPointSize(font().pointSizeF() * 0.95);
        }
        run.setCharFormat(format);
    }
    all.endEditBlock();
    fitPictures();
}

void ManualView::fitPictures()
{
    // A picture may stand in a list, and the scroll bar may still appear.
    const double room = width() - 2 * document()->documentMargin() - document()->indentWidth() -
                        verticalScrollBar()->sizeHint().width();
    for (QTextCursor &run : runsOfTextIn(*document())) {
        QTextImageFormat format = run.charFormat().toImageFormat();
        if (!format.isValid())
            continue;
        // The document would scale the picture without smoothing, which makes its text unreadable.
        const QUrl url = document()->baseUrl().resolved(QUrl(format.name()));
        QImage picture(u':' + url.path());
        const double width = std::clamp<double>(picture.width(), 1, std::max(room, 1.0));
        picture = picture.scaledToWidth(int(width * devicePixelRatio()), Qt::SmoothTransformation);
        drawFrameOn(picture);
        picture.setDevicePixelRatio(devicePixelRatio());
        document()->addResource(QTextDocument::ImageResource, url, picture);
        format.setWidth(picture.deviceIndependentSize().width());
        format.setHeight(picture.deviceIndependentSize().height());
        run.setCharFormat(format);
    }
}

void ManualView::scrollToHeading(const QString &anchor)
{
    // Qt's reader of Markdown gives headings no anchors.
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOfHeading(block.text()) == anchor) {
            // Asking for the size finishes the layout, without which the scroll bar's range is too short.
            document()->size();
            verticalScrollBar()->setValue(int(document()->documentLayout()->blockBoundingRect(block).top()));
            return;
        }
    }
}

} // namespace batchscope
