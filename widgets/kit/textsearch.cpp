#include "widgets/kit/textsearch.h"

#include "models/support/format.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/theme.h"

#include <QApplication>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QShortcut>

namespace batchscope {

using namespace Qt::StringLiterals;

TextSearch::TextSearch(QPlainTextEdit &text, QWidget *window)
    : QObject(window),
      m_text(text),
      m_field(makeField(text.objectName() + u"Search"_s, tr("Find, with Enter for the next"), 36)),
      m_status(new ElidedLabel("muted"))
{
    m_status->setObjectName(text.objectName() + u"Status"_s);
    connect(m_field, &QLineEdit::textChanged, this, &TextSearch::search);
    connect(m_field, &QLineEdit::returnPressed, this,
            [this] { stepToMatch(QApplication::keyboardModifiers().testFlag(Qt::ShiftModifier) ? -1 : 1); });
    new QShortcut(QKeySequence::Find, window, m_field, [this] {
        m_field->setFocus();
        m_field->selectAll();
    });
}

void TextSearch::findMatches()
{
    const QString wanted = m_field->text();
    const QString text = wanted.isEmpty() ? QString() : m_text.toPlainText();
    m_matches.clear();
    for (qsizetype at = 0; !wanted.isEmpty() && (at = text.indexOf(wanted, at, Qt::CaseInsensitive)) >= 0;
         at += wanted.size())
        m_matches.append(int(at));
}

void TextSearch::search()
{
    findMatches();
    m_match = 0;
    stepToMatch(0);
}

void TextSearch::recount()
{
    findMatches();
    const qsizetype before =
        std::ranges::lower_bound(m_matches, m_text.textCursor().position()) - m_matches.begin();
    m_match = std::max(std::min(before, m_matches.size() - 1), qsizetype(0));
    markMatches();
}

void TextSearch::stepToMatch(qsizetype step)
{
    // A log may have gained or lost lines since it was last searched.
    if (step != 0)
        recount();
    if (!m_matches.isEmpty()) {
        m_match = (m_match + step + m_matches.size()) % m_matches.size();
        QTextCursor cursor(m_text.document());
        cursor.setPosition(m_matches[m_match]);
        m_text.setTextCursor(cursor);
        m_text.centerCursor();
    }
    markMatches();
}

void TextSearch::markMatches()
{
    // Mark only the matches near the current one. Marking each "e" of a long text would stall the window.
    constexpr qsizetype mostMarked = 200;
    const Theme &theme = Theme::current();
    QList<QTextEdit::ExtraSelection> marks;
    for (qsizetype i = std::max(m_match - mostMarked, qsizetype(0));
         i < std::min(m_match + mostMarked, m_matches.size()); ++i) {
        QTextEdit::ExtraSelection &mark =
            marks.emplace_back(QTextEdit::ExtraSelection{QTextCursor(m_text.document())});
        mark.cursor.setPosition(m_matches[i]);
        mark.cursor.setPosition(m_matches[i] + int(m_field->text().size()), QTextCursor::KeepAnchor);
        mark.format.setBackground(mix(theme.card, theme.warning, i == m_match ? 0.65 : 0.25));
    }
    m_text.setExtraSelections(marks);
    m_status->setText(m_field->text().isEmpty() ? QString()
                      : m_matches.isEmpty()
                          ? tr("No match")
                          : tr("%1 of %2").arg(formatCount(m_match + 1), formatCount(m_matches.size())));
}

} // namespace batchscope
