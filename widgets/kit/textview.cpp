#include "widgets/kit/textview.h"

#include "models/support/limits.h"
#include "widgets/kit/theme.h"

#include <QFontDatabase>
#include <QScrollBar>
#include <QTextBlock>

namespace batchscope {

TextView::TextView(const QString &objectName, const QString &accessibleName)
{
    setObjectName(objectName);
    setAccessibleName(accessibleName);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setTabChangesFocus(true);
    setUndoRedoEnabled(false);
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(font().pointSizeF());
    fixed.setStyleStrategy(QFont::PreferNoShaping);
    setFont(fixed);
}

LogView::LogView(const QString &objectName) : TextView(objectName, tr("Log"))
{
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, [this] {
        if (m_staysAtEnd)
            showEnd();
    });
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] {
        m_staysAtEnd = verticalScrollBar()->sliderPosition() >= verticalScrollBar()->maximum();
    });
    // Stop following the end when a search or a selection moves the cursor away from it.
    connect(this, &QPlainTextEdit::cursorPositionChanged, this,
            [this] { m_staysAtEnd = textCursor().atEnd(); });
}

void LogView::showEnd()
{
    verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

void LogView::restart()
{
    clear();
    m_tail.clear();
    m_staysAtEnd = true;
}

void LogView::addLines(const QString &lines)
{
    const bool wasAtEnd = m_staysAtEnd;
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    cursor.movePosition(QTextCursor::End);
    if (!document()->isEmpty())
        cursor.insertBlock();
    cursor.insertText(lines.endsWith(u'\n') ? lines.chopped(1) : lines);

    const int byLines =
        document()->findBlockByNumber(document()->blockCount() - limits::logLinesShown).position();
    const int bySize =
        document()->findBlock(document()->characterCount() - int(limits::logBytesShown)).position();
    cursor.setPosition(0);
    cursor.setPosition(std::max(byLines, bySize), QTextCursor::KeepAnchor);
    cursor.removeSelectedText();
    cursor.endEditBlock();
    m_staysAtEnd = wasAtEnd;
    if (wasAtEnd)
        showEnd();
}

void LogView::showTail(const Result<QString> &tail, const QString &notable)
{
    setPlaceholderText(tail ? tr("The log is empty.") : tail.error().message);
    if (tail.value_or(QString()) == m_tail)
        return;
    restart();
    m_tail = tail.value_or(QString());
    addLines(m_tail);

    // `notable` may be only a part of a long line, with an ellipsis where it was cut.
    const QString wanted = QString(notable).remove(u'…');
    QTextBlock block = wanted.isEmpty() ? QTextBlock() : document()->lastBlock();
    while (block.isValid() && !block.text().simplified().contains(wanted))
        block = block.previous();
    setExtraSelections({});
    if (!block.isValid())
        return;
    QTextEdit::ExtraSelection mark{QTextCursor(block)};
    mark.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    mark.format.setBackground(mix(Theme::current().card, Theme::current().fault, 0.18));
    setExtraSelections({mark});
}

} // namespace batchscope
