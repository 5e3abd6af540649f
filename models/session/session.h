#pragma once

#include "models/monitor/monitor.h"
#include "models/session/filewatch.h"
#include "models/session/workspace.h"

namespace batchscope {

/// The state of the window or of `serve`: the contexts on offer, and the one that is open. Lives on the main
/// thread.
class Session : public QObject
{
    Q_OBJECT

public:
    Session(Workspace workspace, ContextDirectory directory, MonitorOptions options);
    /// Makes a session that only records, and that nobody watches. It does not watch files, so its owner must
    /// call `adoptDirectory`.
    static std::unique_ptr<Session> unseenBeside(const Session &lead);

    const Workspace &workspace() const { return m_workspace; }
    const ContextDirectory &directory() const { return m_directory; }
    const ContextLabel &label() const { return m_label; }
    const LinkStatus &link() const { return m_link; }
    /// Null until the open context has published an analysis.
    const AnalysisPtr &analysis() const { return m_analysis; }
    const QStringList &namespaceFilter() const { return m_options.analysis.namespaces; }
    /// The analysis settings that apply to what is read from history.
    AnalysisSettings settingsForHistory() const;
    const MonitorOptions &options() const { return m_options; }

    /// The present time by the open cluster's clock, which dates all that is read from that cluster.
    Timestamp now() const { return m_options.clock() + m_link.serverAhead; }
    /// Whether reading the context would run a plugin that the operator has neither chosen nor agreed to.
    bool needsConsent(const KnownContext &known) const;

    /// Closes the open context without waiting for its thread, and opens the named one. Another session may
    /// take the old context over when `leaving` is emitted. An empty name opens the kubeconfig's current
    /// context, or else the last one that the window had open.
    void open(const QString &name);
    /// Starts over with the same context, which also lets a failed exec plugin run again.
    void reconnect() { open(m_label.name); }
    /// Whether only opening the context again can help. The link reconnects by itself after it loses its
    /// server, but not after a failed login, a locked keychain or a missing kubeconfig.
    bool needsReopening() const;
    /// Adds the simulated clusters to the contexts on offer, and opens the first of them.
    void openDemo();
    void setNamespaceFilter(const QStringList &namespaces);
    /// See `MonitorOptions::isHidden`.
    void setHidden(bool isHidden);

    /// Applies the saved settings that need no new connection: the open context's alias, colour, groups,
    /// boards, thresholds, snoozed findings and node metric.
    void applySettings();
    /// Closes the context, and emits `ended` once its thread has ended. The destructor then has nothing to
    /// wait for.
    void end();

    void reloadDirectory();
    void adoptDirectory(const ContextDirectory &directory);

    /// Takes the running monitor from `other`, so that the context's recording has no gap. This session must
    /// have no context open. Returns false, and changes nothing, unless `other` is connected.
    bool takeOver(Session &other);
    /// Gives the session that already follows a context, or null. `open` takes the context over from that
    /// session.
    using FindFollower = std::function<Session *(const QString &context)>;
    void setFindFollower(FindFollower find) { m_findFollower = std::move(find); }

    using Match = std::function<bool(const KnownContext &)>;
    /// Reloads the directory, and then opens the first context that matches, if any does.
    void reloadAndOpen(Match isWanted);
    QFuture<JobDetail> describeJob(const Uid &job);
    QFuture<FailureLog> readFailureLog(const Uid &job);
    QFuture<Result<std::vector<LoggingContainer>>> listContainers(const LogSource &pod);
    QFuture<std::shared_ptr<LogFeed>> streamLog(const LogSource &source, bool follows);
    QFuture<NodeDetail> describeNode(const QString &node);
    QFuture<Result<QString>> readManifest(const ObjectName &object);
    QFuture<Rebalance> previewRebalance();
    QFuture<Result<WhatIfOutcome>> playWhatIf(const WhatIfChanges &changes);
    QFuture<std::vector<Remedy>> findRemedies(const Uid &job);
    QFuture<Result<QString>> testStore(const PrometheusSettings &settings, const QString &token);
    /// The future is cancelled if no context is open.
    QFuture<SeriesSet> query(const SeriesQuery &query, TimeRange range);
    QFuture<std::vector<ObjectEvent>> listEvents(const EventQuery &query);

signals:
    void directoryChanged();
    /// The open context is about to be closed for another. A receiver may still take it over.
    void leaving();
    /// The context was closed. All that was shown is out of date.
    void contextChanged();
    /// A context is about to be read from the start.
    void opening();
    /// The open context has a new alias or colour.
    void labelChanged();
    void linkChanged();
    void analysisChanged();
    /// The namespace filter or the saved settings may have changed.
    void settingsApplied();
    /// The server has accepted the open context for the first time.
    void accepted();
    void ended();
    void warned(const QString &message);
    /// The context that was to be opened is from an opened file, and its plugin has not been allowed.
    void consentWanted(const batchscope::Context &context);

private:
    struct Unseen {
    };
    Session(const Session &lead, Unseen);

    void watchFiles();
    void resolve(const KnownContext &known);
    void connectTo(const ResolvedContext &resolved);
    void startMonitorIfDue();
    void listenToMonitor();
    void retireMonitor();
    void refreshKeychainCopy();
    void close(const QString &nextName);
    void failToOpen(const Error &error);

    Workspace m_workspace;
    ContextDirectory m_directory;
    MonitorOptions m_options;
    std::optional<FileWatch> m_files;
    FindFollower m_findFollower;
    ContextLabel m_label;
    LinkStatus m_link;
    AnalysisPtr m_analysis;
    std::optional<ResolvedContext> m_connected;
    bool m_isRefreshDue = false;
    Match m_toOpen;
    QSet<QString> m_chosenPlugins; ///< The `consentKeyOf` each context that has been open.
    /// Each of these three owns the background work for one purpose. Replacing it drops an outdated result.
    std::unique_ptr<QObject> m_loading;
    std::unique_ptr<QObject> m_resolving;
    std::unique_ptr<QObject> m_refreshing;
    std::unique_ptr<Monitor> m_monitor;
    /// The monitors of closed contexts, until their threads have ended. No new monitor starts meanwhile.
    std::vector<std::unique_ptr<Monitor>> m_stopping;
};

} // namespace batchscope
