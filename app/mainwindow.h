#pragma once

#include "app/chartexport.h"
#include "app/desktop.h"
#include "app/housekeeping.h"
#include "app/keychainactions.h"
#include "app/navigation.h"
#include "app/savedviews.h"
#include "app/settingsactions.h"
#include "app/timetravel.h"
#include "app/windowcharts.h"
#include "models/analysis/analysis.h"
#include "models/history/usage.h"
#include "models/session/fleetsession.h"
#include "widgets/charts/timeline.h"
#include "widgets/kit/links.h"
#include "widgets/kit/theme.h"

#include <QAction>
#include <QCloseEvent>
#include <QMainWindow>

class QStackedWidget;

namespace batchscope {

class BoardsPage;
class WhatIfPage;
class ContextSwitcher;
class FleetPage;
class Notices;
class OverviewPage;
class Placeholder;
class Sidebar;
class TopBar;
class UsagePage;

/// Lays out the pages and shows a Session in them. The session must outlive it.
class MainWindow : public QMainWindow, public LinkFollower
{
    Q_OBJECT

public:
    /// Opens that context, as `Session::open` does. `theme`, if given, overrides the preference.
    MainWindow(Session &session, const QString &context, const Theme *theme = nullptr);

    void openSwitcher();
    void follow(const Drilldown &link) override;
    void showManifest(const ObjectName &object) override;
    void showLogs(const JobLogs &logs) override;
    void tryChanges(const WhatIfChanges &changes) override;

protected:
    bool event(QEvent *event) override;
    void closeEvent(QCloseEvent *event) override;

private:
    Page &currentPage() const { return m_navigation.currentPage(); }
    void addMenus();
    void addGoMenu();
    void addHelpMenu();
    /// Returns the object of the selected row on the page in front. If there is none, it tells the operator
    /// to select a row, and returns an empty optional.
    std::optional<ObjectName> chosenObject();
    void copyAsKubectl();
    void openSearch();
    void addPages();
    void addPageGroup(const QString &heading, const std::vector<Page *> &pages);
    void connectFleet(FleetPage &fleet, UsagePage &usage);
    void savePage();
    void offerContexts();
    void layOut();
    void connectSession();
    void connectSwitcher();

    void showLabel();
    void showContext();
    void showMoment();
    void showPastStatus();
    /// The recorded moment that the page in front shows while the context loads. Null if the page shows none.
    AnalysisPtr standIn() const;
    void noteHidden(bool isHidden);
    void showInStack(bool hasNothingToShow);
    void showAnalysis();
    void showStatus();

    Session &m_session;
    Viewpoint m_viewpoint;
    /// Must be constructed before any widget, because widgets take their font from the theme.
    Desktop m_desktop;
    KubeconfigActions m_kubeconfigs;
    KeychainActions m_keychain;
    SettingsActions m_settings;
    UnseenRecording m_unseen;
    FleetSession m_fleet;
    Timeline m_timeline;
    Timeline m_recentTimeline; ///< For the trends on the Overview.
    WindowCharts m_chartSource;
    ChartExport m_charts;
    Navigation m_navigation;
    TimeTravel m_timeTravel;
    SavedViews m_views;

    TopBar *m_topBar;
    Sidebar *m_sidebar;
    Notices *m_notices;
    QStackedWidget *m_stack;
    Placeholder *m_placeholder;
    ContextSwitcher *m_switcher;
    BoardsPage *m_boards = nullptr;
    WhatIfPage *m_whatIf = nullptr;
    OverviewPage *m_overview = nullptr;
    QMap<const Page *, QWidget *>
        m_frames; ///< The scroll area around each page, for when the window is too small for the page.
    QTimer m_everySecond;
    Housekeeping m_housekeeping;
    bool m_isHidden = false; ///< While the window is hidden or minimized, its pages get no analysis.
    QList<QAction *> m_needAnalysis;
};

} // namespace batchscope
