#pragma once

#include "models/analysis/analysis.h"

#include <QFrame>
class QLabel;

namespace batchscope {

/// The Overview's row of large figures.
class HeadlineStrip : public QFrame
{
    Q_OBJECT

public:
    HeadlineStrip();

    void setAnalysis(const Analysis &analysis);

private:
    std::vector<std::pair<QLabel *, QLabel *>> m_valuesAndCaptions;
};

} // namespace batchscope
