#include "app/navigation.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMouseEvent>

namespace batchscope {

Navigation::Navigation(Session &session, Viewpoint &viewpoint, QWidget *window)
    : m_session(session),
      m_viewpoint(viewpoint),
      m_window(window),
      m_back(tr("&Back")),
      m_forward(tr("&Forward")),
      m_search(tr("&Search…"))
{
    m_back.setShortcuts({Qt::ALT | Qt::Key_Left, Qt::Key_Back});
    m_forward.setShortcuts({Qt::ALT | Qt::Key_Right, Qt::Key_Forward});
    m_search.setShortcuts({Qt::CTRL | Qt::Key_L, Qt::Key_Slash});
    connect(&m_back, &QAction::triggered, this, [this] { step(m_earlier, m_later); });
    connect(&m_forward, &QAction::triggered, this, [this] { step(m_later, m_earlier); });
    updateActions();
    // Filter the whole application's events. Otherwise the widget under the pointer would take the mouse's
    // Back button for a click.
    qApp->installEventFilter(this);
}

void Navigation::addPage(Page *page)
{
    m_pages.push_back(page);
    m_current = m_pages.front();
}

Page &Navigation::pageOf(Drilldown::Page id) const
{
    return **std::ranges::find(m_pages, id, &Page::id);
}

Navigation::Place Navigation::here() const
{
    Place place{m_current->place(), m_session.namespaceFilter(), m_viewpoint.moment()};
    place.onPage.context = m_session.label().name;
    return place;
}

void Navigation::noteDeparture()
{
    constexpr size_t mostPlaces = 200;
    if (const Place place = here();
        !place.onPage.context.isEmpty() && (m_earlier.empty() || m_earlier.back() != place))
        m_earlier.push_back(place);
    if (m_earlier.size() > mostPlaces)
        m_earlier.erase(m_earlier.begin());
    m_later.clear();
    updateActions();
}

void Navigation::showPage(Drilldown::Page page)
{
    if (m_current->id() == page)
        return;
    noteDeparture();
    m_current = &pageOf(page);
    if (!m_current->showsPast())
        m_viewpoint.moveTo(std::nullopt);
    emit pageChanged();
}

void Navigation::showMoment(std::optional<Timestamp> moment)
{
    // The last interval has not been recorded yet.
    if (moment > m_session.now() - m_session.options().pacing.recordEvery)
        moment.reset();
    if (moment == m_viewpoint.moment())
        return;
    Place place = here();
    place.moment = moment ? std::optional(floorTo(*moment, 1s)) : std::nullopt;
    if (!m_current->showsPast())
        place.onPage = {Drilldown::Page::Overview};
    place.onPage.showsDeleted = false;
    noteDeparture();
    goTo(place);
}

void Navigation::follow(const Drilldown &link)
{
    if (link.moment) {
        showMoment(link.moment);
        m_linkIsFresh.setRemainingTime(QApplication::doubleClickInterval());
        return;
    }
    const QStringList &shown = m_session.namespaceFilter();
    const bool leavesContext = !link.context.isEmpty() && link.context != m_session.label().name;
    const bool widens = leavesContext || link.showsAllNamespaces ||
                        (!link.namespaceName.isEmpty() && !shown.contains(link.namespaceName));
    follow(link, widens ? QStringList() : shown);
}

void Navigation::follow(const Drilldown &link, const QStringList &namespaces)
{
    // The link is copied first, since it may belong to a row that the new place replaces.
    const bool staysInTime = (link.context.isEmpty() || link.context == m_session.label().name) &&
                             pageOf(link.page).showsPast() && !link.showsDeleted;
    const Place place{link, namespaces, staysInTime ? m_viewpoint.moment() : std::nullopt};
    noteDeparture();
    goTo(place);
    m_linkIsFresh.setRemainingTime(QApplication::doubleClickInterval());
}

void Navigation::switchContext(const QString &context)
{
    if (context != m_session.label().name)
        noteDeparture();
    m_session.open(context);
}

void Navigation::goTo(const Place &place)
{
    if (const QString &context = place.onPage.context;
        !context.isEmpty() && context != m_session.label().name)
        m_session.open(context);
    if (place.namespaces != m_session.namespaceFilter())
        m_session.setNamespaceFilter(place.namespaces);
    m_current = &pageOf(place.onPage.page);
    m_viewpoint.moveTo(place.moment);
    // The page gets the latest rows first, so that it looks for the chosen one among those.
    emit pageChanged();
    m_current->narrowTo(place.onPage);
}

void Navigation::step(std::vector<Place> &from, std::vector<Place> &to)
{
    const Place present = here();
    // Skip places that equal the present one. They arise when a link leads to the place that it is on.
    while (!from.empty() && from.back() == present)
        from.pop_back();
    if (!from.empty()) {
        const Place target = from.back();
        from.pop_back();
        to.push_back(present);
        goTo(target);
    }
    updateActions();
}

void Navigation::updateActions()
{
    m_back.setEnabled(!m_earlier.empty());
    m_forward.setEnabled(!m_later.empty());
}

bool Navigation::eventFilter(QObject *watched, QEvent *event)
{
    const QEvent::Type type = event->type();
    // A text field would take Ctrl+E for "end of line".
    if (type == QEvent::ShortcutOverride)
        return std::ranges::count(pages(), QKeySequence(static_cast<QKeyEvent *>(event)->keyCombination()),
                                  &Page::shortcut) > 0;
    if ((type != QEvent::MouseButtonPress && type != QEvent::MouseButtonRelease &&
         type != QEvent::MouseButtonDblClick) ||
        !watched->isWidgetType() || static_cast<QWidget *>(watched)->window() != m_window)
        return false;
    const Qt::MouseButton button = static_cast<QMouseEvent *>(event)->button();
    if (button == Qt::BackButton || button == Qt::ForwardButton) {
        if (type != QEvent::MouseButtonRelease)
            (button == Qt::BackButton ? m_back : m_forward).trigger();
        return true;
    }
    // Drop the second half of a double click on a link. It would land on whatever the new page has in that
    // spot.
    if (type == QEvent::MouseButtonRelease)
        return std::exchange(m_dropsRelease, false);
    m_dropsRelease = type == QEvent::MouseButtonDblClick && !m_linkIsFresh.hasExpired();
    if (type == QEvent::MouseButtonPress)
        m_linkIsFresh = {};
    return m_dropsRelease;
}

} // namespace batchscope
