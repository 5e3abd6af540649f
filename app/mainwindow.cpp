#include "app/mainwindow.h"

#include "app/notices.h"
#include "app/windowstate.h"
#include "models/support/format.h"
#include "widgets/pages/boards/boardspage.h"
#include "widgets/pages/overview/overviewpage.h"
#include "widgets/pages/whatif/whatifpage.h"
#include "widgets/shell/contextswitcher.h"
#include "widgets/shell/logdialog.h"
#include "widgets/shell/manifestdialog.h"
#include "widgets/shell/placeholder.h"
#include "widgets/shell/sidebar.h"
#include "widgets/shell/topbar.h"

#include <QHBoxLayout>
#include <QScreen>
#include <QStackedWidget>

namespace batchscope {

MainWindow::MainWindow(Session &session, const QString &context, const Theme *theme)
    : m_session(session),
      m_viewpoint(session),
      m_desktop(session, theme),
      m_kubeconfigs(session, this),
      m_keychain(session, m_kubeconfigs, this),
      m_settings(session, this),
      m_unseen(session),
      m_fleet(session, m_unseen),
      m_timeline(std::bind_front(&Session::query, &session), std::bind_front(&Viewpoint::now, &m_viewpoint),
                 session.options().pacing.recordEvery),
      m_recentTimeline(std::bind_front(&Session::query, &session),
                       std::bind_front(&Viewpoint::now, &m_viewpoint), session.options().pacing.recordEvery),
      m_chartSource(session, m_viewpoint, m_fleet, m_timeline),
      m_charts(session, m_chartSource, this),
      m_navigation(session, m_viewpoint, this),
      m_timeTravel(session, m_viewpoint, m_navigation),
      m_views(session, m_navigation, m_settings, this),
      m_topBar(new TopBar(m_navigation.backAction(), m_navigation.forwardAction(),
                          m_navigation.searchAction(), m_timeTravel.field())),
      m_sidebar(new Sidebar),
      m_notices(new Notices(session, m_kubeconfigs, m_keychain, m_unseen)),
      m_stack(new QStackedWidget),
      m_placeholder(new Placeholder),
      m_switcher(new ContextSwitcher(this))
{
    m_viewpoint.openOnHistory();
    // Open the context first, so that its last recorded moment is read on another thread while the pages are
    // built.
    m_session.open(context);
    m_recentTimeline.setLength(recentTime);
    layOut();
    addPages();
    connectSession();
    connectSwitcher();
    addMenus();
    resize(1360, 840);
    restoreWindowState(*this);
    m_sidebar->setFocus();
    showContext();
}

void MainWindow::savePage()
{
    if (&currentPage() == m_boards)
        m_boards->exportBoard(u"png"_s);
    else // The Overview keeps its trends up to date only while it is in front.
        m_charts.saveOverview(&currentPage() == m_overview ? m_overview->trends() : HeadlineTrends());
}

void MainWindow::layOut()
{
    auto *content = new QVBoxLayout;
    content->setContentsMargins(12, 10, 12, 10);
    content->setSpacing(0);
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
    layout->addWidget(m_timeTravel.bar());
    layout->addLayout(body, 1);
}

void MainWindow::connectSession()
{
    connect(&m_session, &Session::contextChanged, this, &MainWindow::showContext);
    connect(&m_session, &Session::labelChanged, this, &MainWindow::showLabel);
    connect(&m_viewpoint, &Viewpoint::analysisChanged, this, &MainWindow::showAnalysis);
    connect(&m_viewpoint, &Viewpoint::moved, this, &MainWindow::showMoment);
    connect(&m_timeTravel, &TimeTravel::refused, m_notices, &Notices::showOutcome);
    connect(&m_timeTravel, &TimeTravel::corrected, m_notices, &Notices::dismissOutcome);
    connect(&m_session, &Session::linkChanged, this, &MainWindow::showStatus);
    connect(&m_navigation, &Navigation::pageChanged, this, &MainWindow::showAnalysis);
    connect(m_sidebar, &Sidebar::pageWanted, &m_navigation, &Navigation::showPage);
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
            m_navigation.switchContext(name);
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
    m_switcher->setContexts(contexts, m_session.workspace().labelsOf(contexts), m_session.label().name);
}

void MainWindow::openSwitcher()
{
    offerContexts();
    m_switcher->open();
}

bool MainWindow::event(QEvent *event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::Show || type == QEvent::Hide || (type == QEvent::WindowStateChange && isVisible()))
        noteHidden(type == QEvent::Hide || isMinimized());
    return QMainWindow::event(event);
}

void MainWindow::noteHidden(bool isHidden)
{
    if (std::exchange(m_isHidden, isHidden) == isHidden)
        return;
    m_session.setHidden(isHidden);
    // Stop painting too, because answers that were asked for earlier can still arrive.
    setUpdatesEnabled(!isHidden);
    if (isHidden) {
        m_everySecond.stop();
    } else {
        m_everySecond.start();
        showAnalysis();
    }
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    saveWindowState(*this);
    QMainWindow::closeEvent(event);
}

void MainWindow::showLabel()
{
    const ContextLabel &label = m_session.label();
    const std::optional<Timestamp> &moment = m_viewpoint.moment();
    QStringList title{label.shortName(), moment ? formatTime(*moment) : QString(),
                      label.isDemo ? tr("Demo") : QString(), u"Batchscope"_s};
    title.removeAll(QString());
    setWindowTitle(title.join(u" – "_s));
    m_topBar->setContext(label);
}

void MainWindow::showContext()
{
    showLabel();
    for (Page *page : m_navigation.pages())
        page->setAnalysis(nullptr);
    showAnalysis();
}

void MainWindow::showMoment()
{
    showLabel();
    // Drop the rows of the previous time, but keep the operator's filters.
    for (Page *page : m_navigation.pages()) {
        if (page->showsPast())
            page->dropRows();
    }
    m_timeline.restart();
    m_recentTimeline.restart();
    showAnalysis();
}

AnalysisPtr MainWindow::standIn() const
{
    const std::optional<Portion> awaited = currentPage().awaits();
    return awaited ? m_viewpoint.standInFor(*awaited) : nullptr;
}

void MainWindow::showAnalysis()
{
    if (m_isHidden)
        return;
    const AnalysisPtr recorded = standIn();
    const AnalysisPtr analysis = recorded ? recorded : m_viewpoint.analysis();
    if (recorded && &currentPage() == m_overview)
        m_overview->setAnalyses(recorded, m_viewpoint.shown(Portion::Nodes));
    else if (analysis)
        currentPage().setAnalysis(analysis);
    if (analysis)
        m_housekeeping.noteShown(currentPage(), *analysis);
    for (QAction *action : std::as_const(m_needAnalysis))
        action->setEnabled(analysis && !recorded);
    m_sidebar->markPage(currentPage().id());
    m_sidebar->renameHeading(Drilldown::Page::Jobs,
                             m_viewpoint.moment() || recorded ? tr("Then") : tr("Now"));
    m_topBar->setNamespaces(analysis ? analysis->namespaces : QStringList(), m_session.namespaceFilter());
    showStatus();
}

void MainWindow::showPastStatus()
{
    m_timeTravel.refresh();
    m_topBar->setFreshness({Freshness::Level::Waiting, tr("From history")});
    m_notices->showStaleness(false);
    m_placeholder->showMissingMoment(m_viewpoint.problem());
    showInStack(!m_viewpoint.analysis());
}

void MainWindow::showStatus()
{
    const AnalysisPtr recorded = standIn();
    m_notices->showStandIn(recorded);
    if (m_viewpoint.moment()) {
        showPastStatus();
        return;
    }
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
    showInStack(hasNothingToShow && !recorded && currentPage().needsCluster());
}

void MainWindow::showInStack(bool hasNothingToShow)
{
    QWidget *wanted = hasNothingToShow ? m_placeholder : m_frames.value(&currentPage());
    // Move the focus to the sidebar. Otherwise Qt would give it to the new page's first control, which may be
    // a text field.
    if (m_stack->currentWidget() != wanted && m_stack->isAncestorOf(focusWidget()))
        m_sidebar->setFocus();
    m_stack->setCurrentWidget(wanted);
}

void MainWindow::follow(const Drilldown &link)
{
    m_navigation.follow(link);
}

void MainWindow::showManifest(const ObjectName &object)
{
    if (m_viewpoint.moment()) {
        m_notices->showOutcome(
            tr("History does not keep an object's YAML. Go back to live to read it as it is now."));
        return;
    }
    if (object.context != m_session.label().name) {
        m_notices->showOutcome(tr("Open the job first, since it is in another context."));
        return;
    }
    (new ManifestDialog(object, m_session.readManifest(object), this))->open();
}

void MainWindow::showLogs(const JobLogs &logs)
{
    auto *dialog = new LogDialog(logs,
                                 {std::bind_front(&Session::listContainers, &m_session),
                                  std::bind_front(&Session::streamLog, &m_session)},
                                 this);
    // Close the dialog when the context changes, because another cluster may have a pod of the same name.
    connect(&m_session, &Session::leaving, dialog, &QDialog::reject);
    dialog->open();
}

void MainWindow::tryChanges(const WhatIfChanges &changes)
{
    m_whatIf->addChanges(changes);
    m_navigation.follow({Drilldown::Page::WhatIf});
}

} // namespace batchscope
