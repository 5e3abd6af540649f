#pragma once

#include <QToolButton>

namespace batchscope {

/// Puts a text on the clipboard, and says for a moment that it did. It is hidden while it has none.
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
