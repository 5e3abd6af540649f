#include "app/timetravel.h"

#include "models/support/period.h"
#include "widgets/kit/controls.h"
#include "widgets/shell/pastbar.h"

#include <QLineEdit>

namespace batchscope {

TimeTravel::TimeTravel(const Session &session, const Viewpoint &viewpoint, Navigation &navigation)
    : m_session(session),
      m_viewpoint(viewpoint),
      m_navigation(navigation),
      m_type(tr("Go back in &time…")),
      m_earlier(tr("Five minutes &earlier")),
      m_later(tr("Five minutes l&ater")),
      m_live(tr("Back to &live")),
      m_field(makeField(u"pastTime"_s, tr("Go back to 03:00, 2h…"), 23))
{
    m_type.setShortcut(Qt::CTRL | Qt::Key_G);
    m_earlier.setShortcut(Qt::CTRL | Qt::Key_BracketLeft);
    m_later.setShortcut(Qt::CTRL | Qt::Key_BracketRight);
    m_live.setShortcut(Qt::Key_F5);
    m_bar = new PastBar(&m_live);
    m_field->setAccessibleName(tr("Go back in time"));
    m_field->setToolTip(asTooltip(tr("Show the cluster as it was (Ctrl+G). Type a time of day such as 03:00, "
                                     "a span such as 2h, or a time such as "
                                     "2026-12-21 09:00. A click on any chart over time goes there too.")));

    connect(&m_type, &QAction::triggered, m_field, [this] {
        m_field->setFocus();
        m_field->selectAll();
    });
    connect(m_field, &QLineEdit::returnPressed, this, &TimeTravel::goToTypedTime);
    connect(&m_earlier, &QAction::triggered, this, [this] { step(-5min); });
    connect(&m_later, &QAction::triggered, this, [this] { step(5min); });
    connect(m_bar, &PastBar::stepWanted, this, &TimeTravel::step);
    connect(&m_live, &QAction::triggered, this, [this] { m_navigation.showMoment(std::nullopt); });
    connect(&viewpoint, &Viewpoint::moved, this, &TimeTravel::refresh);
    refresh();
}

QWidget *TimeTravel::field() const
{
    return m_field;
}

QWidget *TimeTravel::bar() const
{
    return m_bar;
}

void TimeTravel::refresh()
{
    const std::optional<Timestamp> &moment = m_viewpoint.moment();
    m_bar->setMoment(moment, m_session.now());
    m_live.setEnabled(moment.has_value());
    m_later.setEnabled(moment.has_value());
}

void TimeTravel::goToTypedTime()
{
    if (m_field->text().trimmed().isEmpty())
        return;
    const Result<Timestamp> time = parsePastTime(tr("The time"), m_field->text(), m_session.now());
    if (std::exchange(m_wasRefused, !time) && time)
        emit corrected();
    if (!time) {
        emit refused(fail(time.error()));
        return;
    }
    m_field->clear();
    m_field->clearFocus();
    m_navigation.showMoment(*time);
}

void TimeTravel::step(Duration step)
{
    m_navigation.showMoment(m_viewpoint.now() + step);
}

} // namespace batchscope
