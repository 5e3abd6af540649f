#include "widgets/kit/banner.h"

#include "models/support/text.h"
#include "widgets/kit/controls.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QStyle>

namespace batchscope {

Banner::Banner(const QString &objectName) : m_text(makeParagraph()), m_buttons(new QHBoxLayout)
{
    setObjectName(objectName);
    setProperty("role", u"banner"_s);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 8, 8, 8);
    layout->addWidget(m_text, 1);
    layout->addLayout(m_buttons);
    hide();
}

void Banner::present(Urgency urgency, const QString &text, const std::vector<Choice> &choices)
{
    m_text->setText(text);
    if (const bool alarming = urgency == Urgency::Alarming; property("alarming") != alarming) {
        setProperty("alarming", alarming);
        style()->polish(this);
    }

    // Keep the buttons if their texts are unchanged. Otherwise a message that is updated every second could
    // replace a button in the middle of a click.
    const bool sameButtons = std::ranges::equal(choices, m_choices, {}, &Choice::text, &Choice::text);
    m_choices = choices;
    while (!sameButtons && !m_buttons->isEmpty()) {
        const std::unique_ptr<QLayoutItem> item(m_buttons->takeAt(0));
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    for (size_t i = 0; !sameButtons && i < choices.size(); ++i) {
        auto *button = new QPushButton(choices[i].text);
        m_buttons->addWidget(button);
        button->show();
        connect(button, &QPushButton::clicked, this, [this, i] {
            hide();
            if (const std::function<void()> choose = m_choices.at(i).choose)
                choose();
        });
    }
    show();
}

void Banner::tell(Urgency urgency, const QString &text)
{
    present(urgency, text, {{tr("Dismiss")}});
}

QString Banner::text() const
{
    return m_text->text();
}

} // namespace batchscope
