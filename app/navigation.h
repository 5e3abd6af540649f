#pragma once

#include "models/session/session.h"
#include "models/session/viewpoint.h"
#include "widgets/pages/page.h"

#include <QAction>
#include <QDeadlineTimer>

namespace batchscope {

/// Which page is in front, and the places that Back and Forward lead to.
class Navigation : public QObject
{
    Q_OBJECT

public:
    /// The actions, and the mouse's buttons for them, work within `window`.
    Navigation(Session &session, Viewpoint &viewpoint, QWidget *window);

    /// The first one is in front at the start.
    void addPage(Page *page);
    const std::vector<Page *> &pages() const { return m_pages; }
    Page &currentPage() const { return *m_current; }

    /// Brings the page to the front as it was left.
    void showPage(Drilldown::Page page);
    void follow(const Drilldown &link);
    /// With this namespace filter.
    void follow(const Drilldown &link, const QStringList &namespaces);
    /// Nothing, or a time that is as good as now, returns to live.
    void showMoment(std::optional<Timestamp> moment);
    void switchContext(const QString &context);

    QAction *backAction() { return &m_back; }
    QAction *forwardAction() { return &m_forward; }
    /// The window answers this one.
    QAction *searchAction() { return &m_search; }

signals:
    void pageChanged();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    struct Place {
        Drilldown onPage; ///< With its context.
        QStringList namespaces;
        std::optional<Timestamp> moment; ///< Nothing for live.

        bool operator==(const Place &) const = default;
    };

    Place here() const;
    Page &pageOf(Drilldown::Page id) const;
    void noteDeparture();
    void goTo(const Place &place);
    void step(std::vector<Place> &from, std::vector<Place> &to);
    void updateActions();

    Session &m_session;
    Viewpoint &m_viewpoint;
    QWidget *m_window;
    std::vector<Page *> m_pages;
    Page *m_current = nullptr;
    std::vector<Place> m_earlier;
    std::vector<Place> m_later;
    QAction m_back;
    QAction m_forward;
    QAction m_search;
    QDeadlineTimer m_linkIsFresh;
    bool m_dropsRelease = false;
};

} // namespace batchscope
