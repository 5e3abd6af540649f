#include "widgets/charts/measurepicker.h"

#include <QAbstractButton>

namespace batchscope {

namespace {

constexpr std::array offeredMeasures{Measure::GpuUse, Measure::GpusHeld, Measure::Cpu, Measure::Memory,
                                     Measure::Health};

int placeOfMeasure(Measure measure)
{
    return int(std::ranges::find(offeredMeasures, measure) - offeredMeasures.begin());
}

} // namespace

MeasurePicker::MeasurePicker()
    : Segments(tr("Measure"), {tr("GPU use"), tr("GPUs held"), tr("CPU"), tr("Memory"), tr("Health")},
               placeOfMeasure(Measure::Cpu), [this](int index) {
                   m_showsHealth = offeredMeasures.at(size_t(index)) == Measure::Health;
                   if (!m_showsHealth)
                       m_measure = offeredMeasures.at(size_t(index));
                   m_isChosen = true;
                   emit chosen();
               })
{
}

void MeasurePicker::suit(const NodeTotals &totals)
{
    if (m_isChosen)
        return;
    m_measure = usualMeasureFor(totals);
    button(placeOfMeasure(m_measure)).setChecked(true);
}

} // namespace batchscope
