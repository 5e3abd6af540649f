#include "widgets/pages/nodes/pluginspane.h"

#include "widgets/kit/controls.h"

#include <QVBoxLayout>

namespace batchscope {

PluginsPane::PluginsPane() : m_list(new QVBoxLayout)
{
    setProperty("role", u"card"_s);
    setObjectName(u"plugins"_s);
    m_list->addStretch();
    QWidget *scrolling = makeScrolling(m_list);
    scrolling->setProperty("role", u"inCard"_s);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 12, 12, 10);
    layout->addWidget(scrolling);
}

QString PluginsPane::summaryOf(const std::vector<PluginVerdict> &verdicts)
{
    if (verdicts.empty())
        return {};
    const bool anyInert =
        std::ranges::count(verdicts, PluginVerdict::State::Inert, &PluginVerdict::state) > 0;
    return (anyInert ? tr("%1's plugins: inert") : tr("%1's plugins")).arg(verdicts.front().scheduler.name);
}

void PluginsPane::setSurvey(const NodeSurvey &survey)
{
    const std::vector<PluginVerdict> &verdicts = survey.thresholds.plugins;
    while (m_headingsAndTexts.size() < verdicts.size()) {
        const auto &[heading, text] =
            m_headingsAndTexts.emplace_back(makeLabel({}, "heading"), makeParagraph());
        text->setObjectName(u"plugin"_s);
        text->setContentsMargins(0, 0, 0, 10);
        m_list->insertWidget(m_list->count() - 1, heading);
        m_list->insertWidget(m_list->count() - 1, text);
    }
    for (size_t i = 0; const auto &[heading, text] : m_headingsAndTexts) {
        const PluginVerdict *verdict = i < verdicts.size() ? &verdicts[i++] : nullptr;
        heading->setText(verdict ? tr("%1: %2").arg(verdict->title(), keyOf(verdict->state)) : QString());
        text->setText(verdict ? describePlugin(*verdict, survey.nodes.rows.all()).join(u'\n') : QString());
    }
}

} // namespace batchscope
