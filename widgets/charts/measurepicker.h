#pragma once

#include "widgets/charts/figures/nodeview.h"
#include "widgets/kit/controls.h"

namespace batchscope {

/// Chooses what colours the node map. It follows the cluster until the operator has chosen.
class MeasurePicker : public Segments
{
    Q_OBJECT

public:
    MeasurePicker();

    Measure measure() const { return m_showsHealth ? Measure::Health : m_measure; }
    /// For the charts that have only amounts to show. It is never Health.
    Measure measureOfLoad() const { return m_measure; }
    void suit(const NodeTotals &totals);

signals:
    void chosen();

private:
    Measure m_measure = Measure::Cpu;
    bool m_isChosen = false;
    bool m_showsHealth = false;
};

} // namespace batchscope
