#pragma once

#include "models/analysis/checklist.h"

#include <QWidget>

namespace batchscope {

/// The stages of a waiting job from top to bottom, each with a mark and with what is short there.
class ChecklistView : public QWidget
{
    Q_OBJECT

public:
    ChecklistView();

    /// It is hidden while it has no checks.
    void setChecks(std::vector<StageCheck> checks);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    std::vector<StageCheck> m_checks;
};

} // namespace batchscope
