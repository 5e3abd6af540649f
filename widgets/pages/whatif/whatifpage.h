#pragma once

#include "models/simulation/whatifoutcome.h"
#include "widgets/kit/asked.h"
#include "widgets/pages/tablepage.h"

namespace batchscope {

class Banner;
class ChangesCard;
class OutcomeCard;

/// Changes that the operator tries out, and what a model of the scheduler makes of them.
class WhatIfPage : public TablePage
{
    Q_OBJECT

public:
    using Simulate = std::function<QFuture<Result<WhatIfOutcome>>(const WhatIfChanges &)>;

    explicit WhatIfPage(Simulate simulate);

    Drilldown::Page id() const override { return Drilldown::Page::WhatIf; }
    QString title() const override { return tr("What if"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_T; }
    QString manualSection() const override { return u"whatif.md"_s; }
    void setAnalysis(const AnalysisPtr &analysis) override;

    void addChanges(const WhatIfChanges &changes);

protected:
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void chooseManifests();
    void addManifest(const QString &file);
    void setChanges(WhatIfChanges changes);
    void ask();
    void showAnswer();

    Simulate m_simulate;
    WhatIfChanges m_changes;
    int m_edits = 0;
    int m_contextsOpened = 0;
    Banner *m_banner;
    ChangesCard *m_changesCard;
    OutcomeCard *m_outcomeCard;
    Asked<Result<WhatIfOutcome>> m_answer;
};

} // namespace batchscope
