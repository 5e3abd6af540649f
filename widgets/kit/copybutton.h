#pragma once

#include <QToolButton>

namespace batchscope {

/// A button that puts a text on the clipboard, and then reads "Copied" for a moment. The button is hidden
/// while that text is empty.
class CopyButton : public QToolButton
{
    Q_OBJECT

public:
    explicit CopyButton(const QString &label);

    void setContent(const QString &content);

private:
    QString m_content;
};

} // namespace batchscope
