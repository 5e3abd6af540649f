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
    /// The two are named after the text, followed by Search and Status. Ctrl+F works throughout `window`.
    TextSearch(QPlainTextEdit &text, QWidget *window);

    QLineEdit *field() const { return m_field; }
    QLabel *status() const { return m_status; }

    /// Goes to the first match.
    void search();
    /// For a text that has changed. The view stays where it is.
    void recount();

private:
    void findMatches();
    void stepToMatch(qsizetype step);
    void markMatches();

    QPlainTextEdit &m_text;
    QLineEdit *m_field;
    QLabel *m_status;
    QList<int> m_matches; ///< Where each starts.
    qsizetype m_match = 0;
};

} // namespace batchscope
