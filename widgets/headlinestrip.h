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
    struct Headline {
        QLabel *value = nullptr;
        QLabel *caption = nullptr;
    };
    Headline addHeadline(const QString &objectName);

    Headline m_running;
    Headline m_queued;
    Headline m_pending;
    Headline m_gpus;
    Headline m_idle;
    Headline m_cpu;
    Headline m_memory;
};

} // namespace batchscope
