#include "widgets/pages/overview/headlinestrip.h"

#include "models/analysis/headlines.h"
#include "widgets/kit/controls.h"

#include <QHBoxLayout>
#include <QVBoxLayout>

namespace batchscope {

HeadlineStrip::HeadlineStrip()
{
    setProperty("role", u"card"_s);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 10, 16, 12);
    layout->setSpacing(12);
    for (const Headline &headline : headlinesOf({})) {
        const auto &[value, caption] =
            m_valuesAndCaptions.emplace_back(makeLabel({}, "figure"), new ElidedLabel("muted"));
        value->setObjectName(headline.id);
        caption->setObjectName(headline.id + u"Caption"_s);
        auto *column = new QVBoxLayout;
        column->setSpacing(0);
        column->addWidget(value);
        column->addWidget(caption);
        layout->addLayout(column, headline.id == u"memory" ? 5 : 4);
    }
}

void HeadlineStrip::setAnalysis(const Analysis &analysis)
{
    for (size_t i = 0; const Headline &headline : headlinesOf(analysis)) {
        const auto &[value, caption] = m_valuesAndCaptions.at(i++);
        value->setText(headline.value);
        value->setToolTip(asTooltip(headline.basis));
        value->setAccessibleName(headline.value + u' ' + headline.caption);
        caption->setText(headline.caption);
    }
}

} // namespace batchscope
