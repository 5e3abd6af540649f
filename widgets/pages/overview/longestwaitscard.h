#pragma once

#include "models/analysis/analysis.h"

#include <QFrame>

namespace batchscope {

class TwoLineList;

/// The waiting jobs that are forecast to start last. It hides itself while no job has a forecast.
class LongestWaitsCard : public QFrame
{
    Q_OBJECT

public:
    LongestWaitsCard();

    void setWaits(const std::vector<ForecastWait> &waits, Timestamp now);

private:
    TwoLineList *m_list;
};

} // namespace batchscope
