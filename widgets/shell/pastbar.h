#pragma once

#include "models/support/clock.h"

#include <QFrame>

class QLabel;

namespace batchscope {

/// Says across the whole window that it shows the past, and leads to other moments and back. Hidden while it
/// is live.
class PastBar : public QFrame
{
    Q_OBJECT

public:
    /// The action is that of the Go menu.
    explicit PastBar(QAction *backToLive);

    void setMoment(std::optional<Timestamp> moment, Timestamp now);

signals:
    void stepWanted(batchscope::Duration step);

private:
    QLabel *m_text;
};

} // namespace batchscope
