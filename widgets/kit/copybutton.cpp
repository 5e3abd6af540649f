#include "widgets/kit/copybutton.h"

#include "models/support/clock.h"
#include "widgets/kit/controls.h"

#include <QApplication>
#include <QClipboard>
#include <QTimer>

namespace batchscope {

CopyButton::CopyButton(const QString &label)
{
    setText(label);
    hide();
    connect(this, &QToolButton::clicked, this, [this, label] {
        QApplication::clipboard()->setText(m_content);
        setMinimumWidth(width());
        setText(tr("Copied"));
        QTimer::singleShot(2s, this, [this, label] { setText(label); });
    });
}

void CopyButton::setContent(const QString &content)
{
    m_content = content;
    setToolTip(asTooltip(content));
    setHidden(content.isEmpty());
}

} // namespace batchscope
