#pragma once

#include "app/chartexport.h"
#include "app/desktop.h"
#include "app/keychainactions.h"
#include "app/settingsactions.h"
#include "app/windowcharts.h"
#include "models/analysis/analysis.h"
#include "models/history/usage.h"
#include "models/session/fleetsession.h"
#include "widgets/charts/timeline.h"
#include "widgets/kit/theme.h"

#include <QAction>
#include <QCloseEvent>
#include <QMainWindow>

class QListWidget;
class QStackedWidget;

namespace batchscope {

class BoardsPage;
class ContextSwitcher;
class FleetPage;
class Notices;
class Page;
class Placeholder;
class TopBar;
class UsagePage;

/// Lays out the pages and shows a Session in them. The session must outlive it.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    /// `theme`, if given, overrides the preference.
    explicit MainWindow(Session &session, const Theme *theme = nullptr);

    void openSwitcher();

protected:
    void closeEvent(QCloseEvent *event) override;

private:
    Page &currentPage() const;
    void addMenus();
    void copyAsKubectl();
    void addPages();
    void connectFleet(FleetPage &fleet, UsagePage &usage);
    void savePage();
    void offerContexts();
    void layOut();
    void connectSession();
    void connectSwitcher();

    void showLabel();
    void showContext();
    void showAnalysis();
    void showStatus();
    void drill(const Drilldown &drilldown);

    Session &m_session;
    Desktop m_desktop; ///< Before any widget, which takes its font from the theme.
    KubeconfigActions m_kubeconfigs;
    KeychainActions m_keychain;
    SettingsActions m_settings;
    UnseenRecording m_unseen;
    FleetSession m_fleet;
    Timeline m_timeline;
    WindowCharts m_chartSource;
    ChartExport m_charts;
    TopBar *m_topBar;
    QListWidget *m_sidebar;
    Notices *m_notices;
    QStackedWidget *m_stack;
    Placeholder *m_placeholder;
    ContextSwitcher *m_switcher;
    BoardsPage *m_boards = nullptr;
    std::vector<Page *> m_pages; ///< In the sidebar's order.
    QMap<Drilldown::Page, Page *> m_drillTargets;
    QTimer m_everySecond;
    QList<QAction *> m_needAnalysis;
};

} // namespace batchscope
