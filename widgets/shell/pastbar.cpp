#include "widgets/shell/pastbar.h"

#include "models/support/format.h"
#include "widgets/kit/controls.h"

#include <QAction>
#include <QDateTime>
#include <QHBoxLayout>
#include <QPushButton>

namespace batchscope {

using namespace Qt::StringLiterals;

PastBar::PastBar(QAction *backToLive) : m_text(new ElidedLabel("heading"))
{
    setObjectName(u"pastBar"_s);
    m_text->setObjectName(u"pastMoment"_s);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(18, 6, 16, 6);
    layout->addWidget(m_text, 1);

    for (const Duration step : {Duration(-1h), Duration(-5min), Duration(5min), Duration(1h)}) {
        const QString length = std::chrono::abs(step) == 1h ? tr("1 h") : formatAge(std::chrono::abs(step));
        auto *button = new QPushButton((step < 0s ? tr("−%1") : tr("+%1")).arg(length));
        button->setAccessibleName((step < 0s ? tr("%1 earlier") : tr("%1 later")).arg(length));
        connect(button, &QPushButton::clicked, this, [this, step] { emit stepWanted(step); });
        layout->addWidget(button);
    }
    auto *live = new QPushButton(
        tr("Back to live  %1").arg(backToLive->shortcut().toString(QKeySequence::NativeText)));
    live->setObjectName(u"backToLive"_s);
    live->setAccessibleName(backToLive->iconText());
    connect(live, &QPushButton::clicked, backToLive, &QAction::trigger);
    layout->addSpacing(10);
    layout->addWidget(live);
    hide();
}

void PastBar::setMoment(std::optional<Timestamp> moment, Timestamp now)
{
    if (moment)
        m_text->setText(tr("The past: %1, %2 ago")
                            .arg(toDateTime(*moment).toString(u"dddd d MMMM yyyy, HH:mm:ss t"),
                                 formatAge(now - *moment)));
    setVisible(moment.has_value());
}

} // namespace batchscope
