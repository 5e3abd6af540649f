#include "app/boardactions.h"
#include "app/mainwindow.h"
#include "app/notices.h"
#include "widgets/kit/controls.h"
#include "widgets/pages/activity/activitypage.h"
#include "widgets/pages/boards/boardspage.h"
#include "widgets/pages/failures/failurespage.h"
#include "widgets/pages/findings/findingspage.h"
#include "widgets/pages/fleet/fleetpage.h"
#include "widgets/pages/integrations/integrationspage.h"
#include "widgets/pages/jobs/jobspage.h"
#include "widgets/pages/metrics/metricspage.h"
#include "widgets/pages/nodes/nodespage.h"
#include "widgets/pages/overview/overviewpage.h"
#include "widgets/pages/queues/queuespage.h"
#include "widgets/pages/sources/sourcespage.h"
#include "widgets/pages/usage/usagepage.h"
#include "widgets/pages/whatif/whatifpage.h"
#include "widgets/shell/placeholder.h"
#include "widgets/shell/sidebar.h"

#include <QScrollArea>
#include <QStackedWidget>

namespace batchscope {

// Which pages the window has, and how they are wired.

void MainWindow::addPages()
{
    const Clock clock = std::bind_front(&Session::now, &m_session);
    m_overview = new OverviewPage(m_recentTimeline);
    auto *jobs = new JobsPage({std::bind_front(&Viewpoint::describeJob, &m_viewpoint),
                               std::bind_front(&Viewpoint::readFailureLog, &m_viewpoint),
                               std::bind_front(&Viewpoint::findRemedies, &m_viewpoint)},
                              std::bind_front(&Viewpoint::findDeletedJobs, &m_viewpoint));
    auto *failures = new FailuresPage(std::bind_front(&WindowCharts::readFailures, &m_chartSource),
                                      std::bind_front(&Viewpoint::readFailureLog, &m_viewpoint), clock);
    auto *queues = new QueuesPage;
    auto *nodes = new NodesPage(m_timeline, std::bind_front(&Viewpoint::describeNode, &m_viewpoint),
                                std::bind_front(&Session::previewRebalance, &m_session));
    m_whatIf = new WhatIfPage(std::bind_front(&Session::playWhatIf, &m_session));
    auto *activity = new ActivityPage(m_timeline, std::bind_front(&Session::listEvents, &m_session));
    auto *integrations =
        new IntegrationsPage(std::bind_front(&WindowCharts::readAdoption, &m_chartSource, false), clock);
    auto *metrics = new MetricsPage(m_timeline);
    m_boards = new BoardsPage(m_timeline, m_chartSource);
    auto *fleet = new FleetPage(std::bind_front(&WindowCharts::readAdoption, &m_chartSource, true), clock);
    auto *usage = new UsagePage(std::bind_front(&WindowCharts::readUsage, &m_chartSource), clock);
    auto *sources = new SourcesPage;
    m_stack->addWidget(m_placeholder);
    addPageGroup({}, {m_overview});
    addPageGroup(tr("Now"), {jobs, queues, nodes, new FindingsPage, m_whatIf});
    addPageGroup(tr("Over time"), {failures, activity, usage, integrations});
    addPageGroup(tr("Your charts"), {metrics, m_boards});
    addPageGroup(tr("Clusters"), {fleet, sources});
    auto *boards = new BoardActions(m_session, *m_boards, this);
    connect(boards, &BoardActions::finished, m_notices, &Notices::showOutcome);
    connect(m_notices, &Notices::recordingWanted, &m_settings, &SettingsActions::keepRecording);
    connect(&m_settings, &SettingsActions::changed, &m_unseen, &UnseenRecording::applySettings);

    connectFleet(*fleet, *usage);
    connect(m_overview, &OverviewPage::snoozeWanted, &m_settings, &SettingsActions::snooze);
    connect(m_overview, &OverviewPage::wakeWanted, &m_settings, &SettingsActions::wakeAll);
    connect(&m_settings, &SettingsActions::failed, m_notices, &Notices::showOutcome);
    connect(nodes, &NodesPage::metricChosen, &m_settings, &SettingsActions::chooseNodeMetric);
    connect(sources, &SourcesPage::namespacesWanted, this,
            [this] { m_settings.edit(PreferencesDialog::Section::Context); });
    connect(sources, &SourcesPage::scrapingWanted, this,
            [this] { m_settings.edit(PreferencesDialog::Section::Scraping); });
    connect(sources, &SourcesPage::prometheusWanted, this,
            [this] { m_settings.edit(PreferencesDialog::Section::Prometheus); });
    connect(&m_settings, &SettingsActions::changed, &m_desktop, &Desktop::readPreferences);
    connect(&m_charts, &ChartExport::finished, m_notices, &Notices::showOutcome);

    for (const Page *page : m_navigation.pages())
        connect(page, &Page::pinWanted, boards, &BoardActions::pin);
}

void MainWindow::addPageGroup(const QString &heading, const std::vector<Page *> &pages)
{
    if (!heading.isEmpty())
        m_sidebar->addHeading(heading);
    for (Page *page : pages) {
        m_navigation.addPage(page);
        m_sidebar->addPage(page->id(), page->title());
        // Put the frame into the stack before the page goes into the frame. Qt restyles all of a page's
        // widgets each time that the page gets a new ancestor.
        QScrollArea *frame = makeScrolling();
        m_stack->addWidget(m_frames[page] = frame);
        frame->setWidget(page);
        connect(page, &Page::outcomeReady, m_notices, &Notices::showOutcome);
        // Style each page soon after startup. Otherwise styling would delay the first time that the page is
        // shown.
        QTimer::singleShot(500ms + m_frames.size() * 100ms, page, [page] { page->ensurePolished(); });
    }
}

void MainWindow::connectFleet(FleetPage &fleet, UsagePage &usage)
{
    const auto showSettings = [this, &fleet, &usage] {
        const Workspace &workspace = m_session.workspace();
        const Preferences preferences = workspace.settings.preferences();
        fleet.setGroups(workspace.groupsOf(m_session.directory().contexts), preferences.fleetGroup);
        usage.setPreferences(preferences);
        if (fleet.isVisible())
            m_fleet.refresh();
    };
    showSettings();
    connect(&m_settings, &SettingsActions::changed, this, showSettings);
    connect(&m_fleet, &FleetSession::consentWanted, m_notices, &Notices::showUnreadContexts);
    connect(&m_fleet, &FleetSession::fleetChanged, this, [this, &fleet](const FleetPtr &combined) {
        fleet.setFleet(combined);
        m_housekeeping.noteShown(fleet, combined->jobs.size(), [this, &fleet] {
            fleet.dropRows();
            m_fleet.forgetOpenContext();
        });
    });
    connect(&m_fleet, &FleetSession::unrecordedFound, &fleet, &FleetPage::setUnrecorded);
    connect(m_stack, &QStackedWidget::currentChanged, &m_fleet,
            [this, &fleet] { m_fleet.setActive(m_stack->currentWidget() == m_frames.value(&fleet)); });
    connect(&fleet, &FleetPage::refreshWanted, &m_fleet, &FleetSession::refresh);
    connect(&fleet, &FleetPage::contextsWanted, &m_settings, &SettingsActions::editContexts);
    connect(&fleet, &FleetPage::groupChosen, this, [this](const QString &group) {
        m_settings.changePreferences([&](Preferences &all) { all.fleetGroup = group; });
    });
    connect(&usage, &UsagePage::teamLabelChosen, this, [this](const QString &label) {
        m_settings.changePreferences([&](Preferences &all) { all.teamLabel = label; });
    });
}

} // namespace batchscope
