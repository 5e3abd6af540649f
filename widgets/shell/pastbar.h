#pragma once

#include "models/support/clock.h"

#include <QFrame>

class QLabel;

namespace batchscope {

/// A bar across the window that says which past moment is shown. Its buttons step to other moments, or return
/// to live. The bar is hidden while the window is live.
class PastBar : public QFrame
{
    Q_OBJECT

public:
    /// `backToLive` is the Go menu's action, which the bar's button triggers.
    explicit PastBar(QAction *backToLive);

    void setMoment(std::optional<Timestamp> moment, Timestamp now);

signals:
    void stepWanted(batchscope::Duration step);

private:
    QLabel *m_text;
};

} // namespace batchscope
