#pragma once

#include "models/analysis/checklist.h"

#include <QWidget>

namespace batchscope {

/// Lists the stages of a waiting job from top to bottom. Each stage has a mark for its standing, and notes on
/// what the job lacks there.
class ChecklistView : public QWidget
{
    Q_OBJECT

public:
    ChecklistView();

    /// The view is hidden while `checks` is empty.
    void setChecks(std::vector<StageCheck> checks);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    std::vector<StageCheck> m_checks;
};

} // namespace batchscope
