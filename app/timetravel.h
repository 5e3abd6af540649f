#pragma once

#include "app/navigation.h"

class QLineEdit;

namespace batchscope {

class PastBar;

/// The controls that take the window to a past moment and back. The constructor's arguments must outlive this
/// object.
class TimeTravel : public QObject
{
    Q_OBJECT

public:
    TimeTravel(const Session &session, const Viewpoint &viewpoint, Navigation &navigation);

    /// The field in which a time is typed. The window must put it into its layout, and then owns it.
    QWidget *field() const;
    /// The bar that names the shown moment. The window must put it into its layout, and then owns it.
    QWidget *bar() const;
    /// The actions for the Go menu.
    QList<QAction *> actions() { return {&m_type, &m_earlier, &m_later, &m_live}; }
    /// Keeps the moment's age up to date.
    void refresh();

signals:
    void refused(const batchscope::Result<QString> &outcome);
    /// Emitted when a valid time is entered after an invalid one, so that the error can be dismissed.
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
