#pragma once

#include "widgets/charts/figures/nodeview.h"
#include "widgets/kit/controls.h"

namespace batchscope {

/// Chooses the measure that colours the node map. Until the operator has chosen, it shows the measure that
/// suits the cluster.
class MeasurePicker : public Segments
{
    Q_OBJECT

public:
    MeasurePicker();

    Measure measure() const { return m_showsHealth ? Measure::Health : m_measure; }
    /// The last measure other than Health, for the charts that can show only amounts.
    Measure measureOfLoad() const { return m_measure; }
    /// Selects the usual measure for these nodes, unless the operator has chosen a measure.
    void suit(const NodeTotals &totals);

signals:
    void chosen();

private:
    Measure m_measure = Measure::Cpu;
    bool m_isChosen = false;
    bool m_showsHealth = false;
};

} // namespace batchscope
