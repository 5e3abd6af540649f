#include "models/session/session.h"

#include "models/support/background.h"

namespace batchscope {
namespace {

/// Whether a monitor of one context can go on with the other. A token that comes from a file is ignored,
/// since the monitor reads token and certificate files again by itself.
bool connectsAlike(Context left, Context right)
{
    for (Context *context : {&left, &right}) {
        context->sourceFile = context->userName = QString();
        if (!context->user.tokenFile.isEmpty())
            context->user.token.clear();
    }
    return left == right;
}

} // namespace

Session::Session(Workspace workspace, ContextDirectory directory, MonitorOptions options)
    : m_workspace(std::move(workspace)), m_directory(std::move(directory)), m_options(std::move(options))
{
    connect(&m_files.emplace(), &FileWatch::changed, this, &Session::reloadDirectory);
    watchFiles();
}

Session::Session(const Session &lead, Unseen /*tag*/)
    : m_workspace(lead.m_workspace), m_directory(lead.m_directory), m_options(lead.m_options)
{
    m_options.analysis.namespaces.clear();
    m_options.isUnseen = true;
    m_options.isHidden = false;
}

std::unique_ptr<Session> Session::unseenBeside(const Session &lead)
{
    return std::unique_ptr<Session>(new Session(lead, Unseen()));
}

void Session::watchFiles()
{
    if (m_workspace.demoOnly || !m_files)
        return;
    QStringList files =
        m_workspace.kubeconfig.files + m_directory.openedFiles + QStringList{m_workspace.store.indexPath()};
    for (const KnownContext &known : m_directory.contexts) {
        if (known.stored)
            files.append(known.stored->sourceFile);
    }
    files.removeDuplicates();
    m_files->setFiles(files);
}

void Session::reloadDirectory()
{
    m_loading = std::make_unique<QObject>();
    runInBackground(
        waitingPool(), m_loading.get(), [workspace = m_workspace] { return workspace.loadDirectory(); },
        [this](const ContextDirectory &directory) { adoptDirectory(directory); });
}

void Session::reloadAndOpen(Match isWanted)
{
    m_toOpen = std::move(isWanted);
    reloadDirectory();
}

bool Session::needsConsent(const KnownContext &known) const
{
    return known.hasPluginToAllow() && !m_chosenPlugins.contains(consentKeyOf(*known.inFile));
}

void Session::adoptDirectory(const ContextDirectory &directory)
{
    const KnownContext *old = m_directory.find(m_label.name);
    const std::optional<KnownContext> before = old ? std::optional(*old) : std::nullopt;
    m_directory = directory;
    watchFiles();
    emit directoryChanged();

    const Match isWanted = std::exchange(m_toOpen, {});
    const auto wanted =
        isWanted ? std::ranges::find_if(m_directory.contexts, isWanted) : m_directory.contexts.end();
    if (wanted != m_directory.contexts.end() && wanted->name != m_label.name) {
        open(wanted->name);
        return;
    }

    const KnownContext *known = m_directory.find(m_label.name);
    // A file that is half written, or has a typo, does not end a connection that works.
    if (!known && m_connected && !directory.problems.empty())
        return;
    if (!known)
        open(m_label.name);
    else if (before != *known || !known->inFile)
        resolve(*known);
}

void Session::retireMonitor()
{
    if (!m_monitor)
        return;
    Monitor *monitor = m_stopping.emplace_back(std::move(m_monitor)).get();
    monitor->disconnect(this);
    const auto release = [this, monitor] {
        std::erase_if(m_stopping, [monitor](const auto &one) { return one.get() == monitor; });
        startMonitorIfDue();
        if (m_stopping.empty() && m_label.name.isEmpty())
            emit ended();
    };
    // Queued, so that the monitor is not destroyed while it emits.
    connect(monitor, &Monitor::stopped, this, release, Qt::QueuedConnection);
    monitor->stop();
}

bool Session::takeOver(Session &other)
{
    if (!other.m_monitor)
        return false;
    m_monitor = std::move(other.m_monitor);
    m_monitor->disconnect(&other);
    other.m_resolving.reset();
    m_connected = std::exchange(other.m_connected, std::nullopt);
    m_label = other.m_label;
    m_link = other.m_link;
    m_isRefreshDue = other.m_isRefreshDue;
    // An analysis under another namespace filter would show the wrong jobs.
    if (other.m_analysis && other.m_analysis->settings.namespaces == namespaceFilter())
        m_analysis = other.m_analysis;
    m_chosenPlugins.insert(consentKeyOf(m_connected->context));

    listenToMonitor();
    m_monitor->setUnseen(m_options.isUnseen);
    m_monitor->setHidden(m_options.isHidden);
    applySettings();
    emit linkChanged();
    emit analysisChanged();
    if (m_link.lastContact)
        emit accepted();
    return true;
}

void Session::close(const QString &nextName)
{
    if (nextName != m_label.name)
        emit leaving();
    retireMonitor();
    m_refreshing.reset();
    m_connected.reset();
    m_analysis.reset();
    m_link = {};
    if (!m_label.name.isEmpty() && nextName != m_label.name)
        m_options.analysis.namespaces.clear();
    const KnownContext *known = m_directory.find(nextName);
    m_label = known ? m_workspace.labelOf(*known) : ContextLabel{nextName};
    emit contextChanged();
}

void Session::open(const QString &name)
{
    m_resolving.reset();
    const Result<KnownContext> known = m_directory.choose(name.isEmpty() ? m_directory.lastOpened : name);
    close(known ? known->name : QString(name));
    if (Session *follower = known && m_findFollower ? m_findFollower(known->name) : nullptr;
        follower && takeOver(*follower))
        return;
    emit opening();
    if (known)
        resolve(*known);
    else
        failToOpen(known.error());
    if (known && known->isFromOpenedFile && known->hasPluginToAllow())
        emit consentWanted(*known->inFile);
}

void Session::end()
{
    m_resolving.reset();
    close({});
    if (m_stopping.empty())
        emit ended();
}

void Session::openDemo()
{
    if (!m_workspace.demo)
        m_workspace.demo = std::make_shared<Demo>();
    m_loading.reset();
    m_directory = m_workspace.loadDirectory();
    emit directoryChanged();
    open(m_workspace.demo->contexts().front().name);
}

void Session::resolve(const KnownContext &known)
{
    m_resolving = std::make_unique<QObject>();
    runInBackground(
        waitingPool(), m_resolving.get(),
        [known, store = m_workspace.store] { return resolveContext(known, store); },
        [this](const Result<ResolvedContext> &resolved) {
            if (resolved && !resolved->warning.isEmpty() &&
                (!m_connected || m_connected->warning != resolved->warning))
                emit warned(resolved->warning);
            if (resolved && m_connected && connectsAlike(m_connected->context, resolved->context)) {
                m_connected = *resolved;
                m_isRefreshDue = true;
                refreshKeychainCopy();
                return;
            }
            if (m_connected || m_link.isDown())
                close(m_label.name);
            if (resolved)
                connectTo(*resolved);
            else
                failToOpen(resolved.error());
        });
}

void Session::failToOpen(const Error &error)
{
    m_link = linkFailedWith(error);
    emit linkChanged();
}

void Session::connectTo(const ResolvedContext &resolved)
{
    m_connected = resolved;
    m_isRefreshDue = true;
    m_chosenPlugins.insert(consentKeyOf(resolved.context));
    startMonitorIfDue();
}

void Session::startMonitorIfDue()
{
    // A monitor starts only after the last one has ended. Otherwise it could find the cluster's history file
    // still locked and lose its first record, and two clusters would be in memory at once.
    if (!m_connected || m_monitor || !m_stopping.empty())
        return;
    const Context &context = m_connected->context;
    m_monitor = std::make_unique<Monitor>(context, m_workspace.optionsFor(context, m_options));
    listenToMonitor();
}

void Session::listenToMonitor()
{
    connect(m_monitor.get(), &Monitor::analysisReady, this, [this](const AnalysisPtr &analysis) {
        m_analysis = analysis;
        emit analysisChanged();
    });
    connect(m_monitor.get(), &Monitor::linkChanged, this, [this](const LinkStatus &link) {
        const bool isFirstContact = link.lastContact && !m_link.lastContact;
        m_link = link;
        emit linkChanged();
        if (isFirstContact)
            emit accepted();
        refreshKeychainCopy();
    });
}

void Session::refreshKeychainCopy()
{
    // A changed secret is tested on the server before it is stored, so wait until the server answers.
    const bool serverAnswers = m_link.state == LinkState::Live || m_link.state == LinkState::LoginRequired;
    if (!m_isRefreshDue || !serverAnswers || !m_connected->copyToRefresh)
        return;
    m_isRefreshDue = false;
    if (!m_refreshing)
        m_refreshing = std::make_unique<QObject>();
    runInBackground(
        waitingPool(), m_refreshing.get(),
        [resolved = *m_connected, store = m_workspace.store] { return refreshCopy(resolved, store); },
        [this](const Result<void> &refreshed) {
            if (!refreshed)
                emit warned(refreshed.error().message);
        });
}

void Session::setNamespaceFilter(const QStringList &namespaces)
{
    m_options.analysis.namespaces = namespaces;
    applySettings();
}

void Session::setHidden(bool isHidden)
{
    if (std::exchange(m_options.isHidden, isHidden) != isHidden && m_monitor)
        m_monitor->setHidden(isHidden);
}

AnalysisSettings Session::settingsForHistory() const
{
    const KnownContext *known = m_directory.find(m_label.name);
    return {.namespaces = namespaceFilter(),
            .snoozed = known ? m_workspace.settingsOf(known->name).snoozed : QMap<QString, Timestamp>(),
            .teamLabel = m_workspace.settings.preferences().teamLabel};
}

void Session::applySettings()
{
    if (m_monitor && m_connected)
        m_monitor->setAnalysisSettings(m_workspace.optionsFor(m_connected->context, m_options).analysis);

    const ContextSettings settings = m_workspace.settingsOf(m_label.name);
    if (m_monitor)
        m_monitor->setAppearance(settings);
    m_label.groups = settings.groups;
    emit settingsApplied();
    if (settings.alias == m_label.alias && settings.colour == m_label.colour)
        return;
    m_label.alias = settings.alias;
    m_label.colour = settings.colour;

    emit labelChanged();
}

QFuture<JobDetail> Session::describeJob(const Uid &job)
{
    return m_monitor ? m_monitor->describeJob(job) : QFuture<JobDetail>();
}

QFuture<FailureLog> Session::readFailureLog(const Uid &job)
{
    return m_monitor ? m_monitor->readFailureLog(job) : QFuture<FailureLog>();
}

QFuture<Result<std::vector<LoggingContainer>>> Session::listContainers(const LogSource &pod)
{
    return m_monitor ? m_monitor->listContainers(pod) : QFuture<Result<std::vector<LoggingContainer>>>();
}

QFuture<std::shared_ptr<LogFeed>> Session::streamLog(const LogSource &source, bool follows)
{
    return m_monitor ? m_monitor->streamLog(source, follows) : QFuture<std::shared_ptr<LogFeed>>();
}

QFuture<Result<QString>> Session::readManifest(const ObjectName &object)
{
    return m_monitor ? m_monitor->readManifest(object) : QFuture<Result<QString>>();
}

QFuture<NodeDetail> Session::describeNode(const QString &node)
{
    return m_monitor ? m_monitor->describeNode(node) : QFuture<NodeDetail>();
}

QFuture<Result<QString>> Session::testStore(const PrometheusSettings &settings, const QString &token)
{
    return m_monitor ? m_monitor->testStore(settings, token) : QFuture<Result<QString>>();
}

QFuture<Result<WhatIfOutcome>> Session::playWhatIf(const WhatIfChanges &changes)
{
    return m_monitor ? m_monitor->playWhatIf(changes) : QFuture<Result<WhatIfOutcome>>();
}

QFuture<std::vector<Remedy>> Session::findRemedies(const Uid &job)
{
    return m_monitor ? m_monitor->findRemedies(job) : QFuture<std::vector<Remedy>>();
}

bool Session::needsReopening() const
{
    return m_link.state == LinkState::LoginRequired ||
           (m_analysis ? m_analysis->failure().has_value() : m_link.isDown());
}

QFuture<Rebalance> Session::previewRebalance()
{
    return m_monitor && m_analysis ? m_monitor->previewRebalance(m_analysis->settings.load)
                                   : QFuture<Rebalance>();
}

QFuture<std::vector<ObjectEvent>> Session::listEvents(const EventQuery &query)
{
    return m_monitor ? m_monitor->listEvents(query) : QFuture<std::vector<ObjectEvent>>();
}

QFuture<SeriesSet> Session::query(const SeriesQuery &query, TimeRange range)
{
    return m_monitor ? m_monitor->query(query, range) : QFuture<SeriesSet>();
}

} // namespace batchscope
