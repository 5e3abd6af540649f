#include "app/mainwindow.h"

#include "app/boardactions.h"
#include "app/notices.h"
#include "app/windowstate.h"
#include "widgets/pages/activity/activitypage.h"
#include "widgets/pages/boards/boardspage.h"
#include "widgets/pages/fleet/fleetpage.h"
#include "widgets/pages/integrations/integrationspage.h"
#include "widgets/pages/jobs/jobspage.h"
#include "widgets/pages/metrics/metricspage.h"
#include "widgets/pages/nodes/nodespage.h"
#include "widgets/pages/overview/overviewpage.h"
#include "widgets/pages/queues/queuespage.h"
#include "widgets/pages/sources/sourcespage.h"
#include "widgets/pages/usage/usagepage.h"
#include "widgets/shell/contextswitcher.h"
#include "widgets/shell/placeholder.h"
#include "widgets/shell/topbar.h"

#include <QHBoxLayout>
#include <QListWidget>
#include <QScreen>
#include <QStackedWidget>

namespace batchscope {

MainWindow::MainWindow(Session &session, const Theme *theme)
    : m_session(session),
      m_desktop(session, theme),
      m_kubeconfigs(session, this),
      m_keychain(session, m_kubeconfigs, this),
      m_settings(session, this),
      m_unseen(session),
      m_fleet(session, m_unseen),
      m_timeline(std::bind_front(&Session::query, &session), std::bind_front(&Session::now, &session),
                 session.options().pacing.recordEvery),
      m_chartSource(session, m_fleet, m_timeline),
      m_charts(session, m_chartSource, this),
      m_topBar(new TopBar(m_timeline)),
      m_sidebar(new QListWidget),
      m_notices(new Notices(session, m_kubeconfigs, m_keychain, m_unseen)),
      m_stack(new QStackedWidget),
      m_placeholder(new Placeholder),
      m_switcher(new ContextSwitcher(this))
{
    layOut();
    addPages();
    connectSession();
    connectSwitcher();
    addMenus();
    resize(QSize(1360, 840).boundedTo(screen()->availableSize().expandedTo({1280, 720})));
    restoreWindowState(*this);
    m_sidebar->setFocus();
    showContext();
}

void MainWindow::addPages()
{
    const Clock clock = std::bind_front(&Session::now, &m_session);
    auto *overview = new OverviewPage;
    auto *jobs = new JobsPage(std::bind_front(&Session::describeJob, &m_session));
    auto *queues = new QueuesPage;
    auto *nodes = new NodesPage(m_timeline, std::bind_front(&Session::describeNode, &m_session),
                                std::bind_front(&Session::previewRebalance, &m_session));
    auto *activity = new ActivityPage(m_timeline, std::bind_front(&Session::listEvents, &m_session));
    auto *integrations =
        new IntegrationsPage(std::bind_front(&WindowCharts::readAdoption, &m_chartSource, false), clock);
    auto *metrics = new MetricsPage(m_timeline);
    m_boards = new BoardsPage(m_timeline, m_chartSource);
    auto *fleet = new FleetPage(std::bind_front(&WindowCharts::readAdoption, &m_chartSource, true), clock);
    auto *usage = new UsagePage(std::bind_front(&WindowCharts::readUsage, &m_chartSource), clock);
    auto *sources = new SourcesPage;
    m_pages = {overview, jobs,     activity, integrations, queues, nodes,
               metrics,  m_boards, fleet,    usage,        sources};
    m_drillTargets = {{Drilldown::Page::Overview, overview}, {Drilldown::Page::Jobs, jobs},
                      {Drilldown::Page::Queues, queues},     {Drilldown::Page::Nodes, nodes},
                      {Drilldown::Page::Sources, sources},   {Drilldown::Page::Integrations, integrations},
                      {Drilldown::Page::Metrics, metrics}};
    auto *boards = new BoardActions(m_session, *m_boards, this);
    connect(boards, &BoardActions::finished, m_notices, &Notices::showOutcome);
    connect(m_notices, &Notices::recordingWanted, &m_settings, &SettingsActions::keepRecording);
    connect(&m_settings, &SettingsActions::changed, &m_unseen, &UnseenRecording::applySettings);

    connectFleet(*fleet, *usage);
    connect(overview, &OverviewPage::snoozeWanted, &m_settings, &SettingsActions::snooze);
    connect(overview, &OverviewPage::wakeWanted, &m_settings, &SettingsActions::wakeAll);
    connect(&m_settings, &SettingsActions::failed, m_notices, &Notices::showOutcome);
    connect(nodes, &NodesPage::metricChosen, &m_settings, &SettingsActions::chooseNodeMetric);
    connect(sources, &SourcesPage::namespacesWanted, this,
            [this] { m_settings.edit(PreferencesDialog::Section::Context); });
    connect(sources, &SourcesPage::metricsSettingsWanted, this,
            [this] { m_settings.edit(PreferencesDialog::Section::Metrics); });
    connect(&m_settings, &SettingsActions::changed, &m_desktop, &Desktop::readPreferences);
    connect(&m_charts, &ChartExport::finished, m_notices, &Notices::showOutcome);

    m_stack->addWidget(m_placeholder);
    for (Page *page : m_pages) {
        const int row = m_sidebar->count();
        connect(page, &Page::drilled, this, &MainWindow::drill);
        connect(page, &Page::outcomeReady, m_notices, &Notices::showOutcome);
        connect(page, &Page::pinWanted, boards, &BoardActions::pin);
        m_stack->addWidget(page);
        // Styling a page's widgets would otherwise hold up its first showing.
        QTimer::singleShot(500ms + row * 100ms, page, [page] { page->ensurePolished(); });
        m_sidebar->addItem(page->title());
        m_sidebar->item(row)->setSizeHint({0, fontMetrics().height() * 9 / 4});
        constexpr int padding = 52;
        m_sidebar->setFixedWidth(
            std::max(m_sidebar->minimumWidth(), fontMetrics().horizontalAdvance(page->title()) + padding));
    }
    m_sidebar->setCurrentRow(0);
    connect(m_sidebar, &QListWidget::currentRowChanged, this, &MainWindow::showAnalysis);
}

void MainWindow::connectFleet(FleetPage &fleet, UsagePage &usage)
{
    const auto showSettings = [this, &fleet, &usage] {
        const Workspace &workspace = m_session.workspace();
        const Preferences preferences = workspace.settings.preferences();
        fleet.setGroups(workspace.groupsOf(m_session.directory().contexts), preferences.fleetGroup);
        usage.setTeamLabel(preferences.teamLabel);
        if (fleet.isVisible())
            m_fleet.refresh();
    };
    showSettings();
    connect(&m_settings, &SettingsActions::changed, this, showSettings);
    connect(&m_fleet, &FleetSession::consentWanted, m_notices, &Notices::showUnreadContexts);
    connect(&m_fleet, &FleetSession::fleetChanged, &fleet, &FleetPage::setFleet);
    connect(&m_fleet, &FleetSession::unrecordedFound, &fleet, &FleetPage::setUnrecorded);
    connect(m_stack, &QStackedWidget::currentChanged, &m_fleet,
            [this, &fleet] { m_fleet.setActive(m_stack->currentWidget() == &fleet); });
    connect(&fleet, &FleetPage::refreshWanted, &m_fleet, &FleetSession::refresh);
    connect(&fleet, &FleetPage::contextsWanted, &m_settings, &SettingsActions::editContexts);
    connect(&fleet, &FleetPage::groupChosen, this, [this](const QString &group) {
        m_settings.changePreferences([&](Preferences &all) { all.fleetGroup = group; });
    });
    connect(&usage, &UsagePage::teamLabelChosen, this, [this](const QString &label) {
        m_settings.changePreferences([&](Preferences &all) { all.teamLabel = label; });
    });
}

void MainWindow::savePage()
{
    if (&currentPage() == m_boards)
        m_boards->exportBoard(u"png"_s);
    else
        m_charts.saveOverview();
}

void MainWindow::layOut()
{
    m_sidebar->setObjectName(u"sidebar"_s);
    m_sidebar->setAccessibleName(tr("Pages"));

    auto *content = new QVBoxLayout;
    content->setContentsMargins(14, 14, 14, 14);
    content->addWidget(m_notices);
    content->addWidget(m_stack, 1);
    auto *body = new QHBoxLayout;
    body->addWidget(m_sidebar);
    body->addLayout(content, 1);

    setCentralWidget(new QWidget);
    auto *layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_topBar);
    layout->addLayout(body, 1);
}

void MainWindow::connectSession()
{
    connect(&m_session, &Session::contextChanged, this, &MainWindow::showContext);
    connect(&m_session, &Session::labelChanged, this, &MainWindow::showLabel);
    connect(&m_session, &Session::analysisChanged, this, &MainWindow::showAnalysis);
    connect(&m_session, &Session::linkChanged, this, &MainWindow::showStatus);
    connect(m_topBar, &TopBar::namespacesChosen, &m_session, &Session::setNamespaceFilter);
    connect(m_placeholder, &Placeholder::retryWanted, &m_session, &Session::reconnect);
    m_everySecond.callOnTimeout(this, &MainWindow::showStatus);
    m_everySecond.start(1s);
}

void MainWindow::connectSwitcher()
{
    m_switcher->setKeychainOffered(!m_session.workspace().demoOnly);
    connect(m_placeholder, &Placeholder::importWanted, &m_keychain, &KeychainActions::chooseFileToImport);
    connect(m_placeholder, &Placeholder::demoWanted, &m_session, &Session::openDemo);
    connect(m_topBar, &TopBar::switchWanted, this, &MainWindow::openSwitcher);
    connect(m_placeholder, &Placeholder::switchWanted, this, &MainWindow::openSwitcher);
    connect(&m_session, &Session::directoryChanged, this, &MainWindow::offerContexts);
    connect(m_switcher, &ContextSwitcher::chosen, this, [this](const QString &name) {
        if (name != m_session.label().name || m_session.link().isDown())
            m_session.open(name);
    });
    connect(m_switcher, &ContextSwitcher::importFileWanted, &m_keychain,
            &KeychainActions::chooseFileToImport);
    connect(m_switcher, &ContextSwitcher::closeFileWanted, &m_kubeconfigs, &KubeconfigActions::close);
    connect(m_switcher, &ContextSwitcher::forgetWanted, &m_keychain, &KeychainActions::forget);
    connect(m_switcher, &ContextSwitcher::importWanted, this, [this](const KnownContext &context) {
        if (context.inFile)
            m_keychain.import({*context.inFile});
    });
}

void MainWindow::offerContexts()
{
    const std::vector<KnownContext> &contexts = m_session.directory().contexts;
    std::vector<ContextLabel> labels;
    labels.reserve(contexts.size());
    for (const KnownContext &known : contexts)
        labels.push_back(m_session.workspace().labelOf(known));
    m_switcher->setContexts(contexts, labels, m_session.label().name);
}

void MainWindow::openSwitcher()
{
    offerContexts();
    m_switcher->open();
}

Page &MainWindow::currentPage() const
{
    return *m_pages.at(size_t(m_sidebar->currentRow()));
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    saveWindowState(*this);
    QMainWindow::closeEvent(event);
}

void MainWindow::showLabel()
{
    const ContextLabel &label = m_session.label();
    QStringList title{label.shortName(), label.isDemo ? tr("Demo") : QString(), u"Batchscope"_s};
    title.removeAll(QString());
    setWindowTitle(title.join(u" – "_s));
    m_topBar->setContext(label);
}

void MainWindow::showContext()
{
    showLabel();
    for (Page *page : m_pages)
        page->setAnalysis(nullptr);
    showAnalysis();
}

void MainWindow::showAnalysis()
{
    const AnalysisPtr &analysis = m_session.analysis();
    if (analysis)
        currentPage().setAnalysis(analysis);
    for (QAction *action : std::as_const(m_needAnalysis))
        action->setEnabled(analysis != nullptr);
    m_topBar->showTimeRange(currentPage().followsTimeRange());
    m_topBar->setNamespaces(analysis ? analysis->namespaces : QStringList(), m_session.namespaceFilter());
    showStatus();
}

void MainWindow::showStatus()
{
    static const Analysis nothingYet;
    const Analysis &analysis = m_session.analysis() ? *m_session.analysis() : nothingYet;
    LinkStatus link = m_session.link();
    const std::optional<QString> failure = analysis.failure();
    if (failure && link.state == LinkState::Live)
        link = {LinkState::Lost, *failure};

    const Freshness freshness = freshnessOf(link, analysis.sources, m_session.now());
    m_topBar->setFreshness(freshness);
    m_notices->showStaleness(freshness.level == Freshness::Level::Stale);
    m_placeholder->showStatus(m_session.label().shortName(), link, !m_session.directory().contexts.empty());
    const bool hasNothingToShow =
        !m_session.analysis() || !link.lastContact || freshness.level == Freshness::Level::Down;
    Page *page = &currentPage();
    m_stack->setCurrentWidget(hasNothingToShow && page->needsCluster() ? static_cast<QWidget *>(m_placeholder)
                                                                       : page);
}

void MainWindow::drill(const Drilldown &drilldown)
{
    if (!drilldown.context.isEmpty() && drilldown.context != m_session.label().name)
        m_session.open(drilldown.context);
    Page *page = m_drillTargets.value(drilldown.page);
    page->narrowTo(drilldown);
    m_sidebar->setCurrentRow(int(std::ranges::find(m_pages, page) - m_pages.begin()));
}

} // namespace batchscope
