#pragma once

#include "models/support/result.h"

#include <QPlainTextEdit>

namespace batchscope {

/// Text in a fixed font, to read and to select.
class TextView : public QPlainTextEdit
{
    Q_OBJECT

public:
    TextView(const QString &objectName, const QString &accessibleName);
};

/// A log, which shows its end until the operator scrolls away from there. It keeps a bounded number of lines.
class LogView : public TextView
{
    Q_OBJECT

public:
    explicit LogView(const QString &objectName);

    /// Appends the lines. The caller must have removed control characters, as `plainLog` does.
    void addLines(const QString &lines);
    /// Replaces the whole text, and highlights the last line that contains `notable`. If `tail` is an error,
    /// its message is shown in place of the text.
    void showTail(const Result<QString> &tail, const QString &notable);
    void restart();

private:
    void showEnd();

    bool m_staysAtEnd = true;
    QString m_tail;
};

} // namespace batchscope
