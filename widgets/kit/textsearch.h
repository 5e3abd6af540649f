#pragma once

#include <QObject>

class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace batchscope {

/// A field that finds words in a text and steps through them, with a label that counts them.
class TextSearch : public QObject
{
    Q_OBJECT

public:
    /// The object names of the field and the label are that of `text`, followed by Search and Status. Ctrl+F
    /// works throughout `window`.
    TextSearch(QPlainTextEdit &text, QWidget *window);

    QLineEdit *field() const { return m_field; }
    QLabel *status() const { return m_status; }

    /// Goes to the first match.
    void search();
    /// Finds the matches again without scrolling. Call it when the text has changed.
    void recount();

private:
    void findMatches();
    void stepToMatch(qsizetype step);
    void markMatches();

    QPlainTextEdit &m_text;
    QLineEdit *m_field;
    QLabel *m_status;
    QList<int> m_matches; ///< The position at which each match starts.
    qsizetype m_match = 0;
};

} // namespace batchscope
