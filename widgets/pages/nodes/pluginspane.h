#pragma once

#include "models/analysis/nodesurvey.h"

#include <QFrame>

class QLabel;
class QVBoxLayout;
namespace batchscope {

/// A scheduler's load-aware plugins: their thresholds, their source, a verdict, and the nodes that they
/// close.
class PluginsPane : public QFrame
{
    Q_OBJECT

public:
    PluginsPane();

    void setSurvey(const NodeSurvey &survey);
    /// Returns the text of the button that opens this pane. Empty if there is no plugin.
    static QString summaryOf(const std::vector<PluginVerdict> &verdicts);

private:
    QVBoxLayout *m_list;
    std::vector<std::pair<QLabel *, QLabel *>> m_headingsAndTexts;
};

} // namespace batchscope
