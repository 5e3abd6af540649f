#pragma once

#include "widgets/charts/chart.h"
#include "widgets/charts/timecard.h"
#include "widgets/kit/asked.h"

namespace batchscope {

/// One chart of a board, kept up to date.
class PinCard : public QWidget
{
    Q_OBJECT

public:
    /// `source` must outlive the card.
    PinCard(const Pin &pin, Timeline &timeline, ChartSource &source);

    FigureCard &card() const { return *m_card; }
    /// Without a scope the card is empty, and asks for nothing.
    void setScope(const std::optional<Scope> &scope);

private:
    void showFigure();

    Chart m_chart;
    ChartSource &m_source;
    Duration m_freshFor;
    FigureCard *m_card = nullptr;
    TimeCard *m_overTime = nullptr; ///< Equal to `m_card` for a chart over time, and otherwise null.
    Asked<FigurePtr> m_figure;
};

} // namespace batchscope
