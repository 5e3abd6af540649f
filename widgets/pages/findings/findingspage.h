#pragma once

#include "widgets/pages/tablepage.h"

namespace batchscope {

class CopyButton;
class LinkedLabel;

/// Lists every finding, and shows the whole text of the chosen finding below the table.
class FindingsPage : public TablePage
{
    Q_OBJECT

public:
    FindingsPage();

    Drilldown::Page id() const override { return Drilldown::Page::Findings; }
    QString title() const override { return tr("Findings"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_I; }
    QString manualSection() const override { return u"queues.md#findings"_s; }
    bool showsPast() const override { return true; }
    std::optional<Portion> awaits() const override { return Portion::Everything; }
    void setAnalysis(const AnalysisPtr &analysis) override;

private:
    void explainChosen();

    SharedRows<Finding> m_findings;
    QWidget *m_card;
    LinkedLabel *m_heading;
    LinkedLabel *m_text;
    CopyButton *m_copy;
};

} // namespace batchscope
