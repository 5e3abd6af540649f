#pragma once

#include "app/navigation.h"

class QLineEdit;

namespace batchscope {

class PastBar;

/// The controls that take the window to a past moment and back. Its arguments must outlive it.
class TimeTravel : public QObject
{
    Q_OBJECT

public:
    TimeTravel(const Session &session, const Viewpoint &viewpoint, Navigation &navigation);

    /// The window takes these two into its layout.
    QWidget *field() const;
    QWidget *bar() const;
    /// For the Go menu.
    QList<QAction *> actions() { return {&m_type, &m_earlier, &m_later, &m_live}; }
    /// Keeps the moment's age up to date.
    void refresh();

signals:
    void refused(const batchscope::Result<QString> &outcome);
    /// A time was taken after one that was refused.
    void corrected();

private:
    void goToTypedTime();
    void step(Duration step);

    const Session &m_session;
    const Viewpoint &m_viewpoint;
    Navigation &m_navigation;
    QAction m_type;
    QAction m_earlier;
    QAction m_later;
    QAction m_live;
    QLineEdit *m_field;
    PastBar *m_bar = nullptr;
    bool m_wasRefused = false;
};

} // namespace batchscope
