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
    /// The mouse's Back and Forward buttons work anywhere within `window`.
    Navigation(Session &session, Viewpoint &viewpoint, QWidget *window);

    /// The first page that is added is in front at the start.
    void addPage(Page *page);
    const std::vector<Page *> &pages() const { return m_pages; }
    Page &currentPage() const { return *m_current; }

    /// Brings the page to the front as it was left.
    void showPage(Drilldown::Page page);
    void follow(const Drilldown &link);
    /// Follows the link, and sets the namespace filter to `namespaces`.
    void follow(const Drilldown &link, const QStringList &namespaces);
    /// Shows that moment from history. Returns to live if `moment` is empty, or is within the last recording
    /// interval.
    void showMoment(std::optional<Timestamp> moment);
    void switchContext(const QString &context);

    QAction *backAction() { return &m_back; }
    QAction *forwardAction() { return &m_forward; }
    /// Navigation only owns this action. The main window connects it to the search dialog.
    QAction *searchAction() { return &m_search; }

signals:
    void pageChanged();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    struct Place {
        Drilldown onPage; ///< The page and its state, with `context` filled in.
        QStringList namespaces;
        std::optional<Timestamp> moment; ///< Empty if the place is live.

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
