#pragma once

#include "models/analysis/analyser.h"
#include "models/analysis/jobdetail.h"
#include "models/api/discovery.h"
#include "models/api/link.h"
#include "models/cluster/decoders.h"
#include "models/cluster/dradecoder.h"
#include "models/cluster/snapshot.h"
#include "models/monitor/forecaster.h"
#include "models/monitor/loglookups.h"
#include "models/monitor/lookups.h"
#include "models/monitor/monitoroptions.h"
#include "models/monitor/recorder.h"
#include "models/monitor/whatifs.h"
#include "models/readers/apimetricspoller.h"
#include "models/readers/discoverypoller.h"
#include "models/readers/eventspoller.h"
#include "models/readers/gpupoller.h"
#include "models/readers/identitypoller.h"
#include "models/readers/jobusesampler.h"
#include "models/readers/prometheus.h"
#include "models/readers/scraper.h"
#include "models/schedulers/schedulerplugin.h"

namespace batchscope {

/// Reads every source of one context into a snapshot, and publishes its analysis at a bounded rate.
/// Made, used and destroyed on one thread.
class Collector : public QObject
{
    Q_OBJECT

public:
    /// The client must outlive it.
    Collector(ApiClient &client, const MonitorOptions &options);

    ~Collector() override;

    void proceed();
    void setAnalysisSettings(const AnalysisSettings &settings);
    void setLabel(const ContextLabel &label);
    void setPinnedMetrics(const QStringList &metrics);
    /// See `MonitorOptions::isUnseen`.
    void setUnseen(bool isUnseen);
    /// See `MonitorOptions::isHidden`.
    void setHidden(bool isHidden);
    /// Answers from the context's Prometheus if that has the series, or else from Batchscope's own history.
    void query(const SeriesQuery &query, TimeRange range, const std::function<void(const SeriesSet &)> &done);

    void listEvents(const EventQuery &query,
                    const std::function<void(const std::vector<ObjectEvent> &)> &done);
    const ReaderSet &readers() const { return m_readers; }
    Lookups &lookups() { return m_lookups; }
    LogLookups &logLookups() { return m_logLookups; }
    /// Looks up the job's detail, and adds what history knows of the job.
    void describeJob(const Uid &job, const Lookups::Done<JobDetail> &done);
    /// Reads the logs of the job's last failure. If its pod is gone, the answer is what history has kept.
    void readFailureLog(const Uid &job, const Lookups::Done<FailureLog> &done);
    void playWhatIf(const WhatIfChanges &changes, const WhatIfs::OnOutcome &done);
    void findRemedies(const Uid &job, const Lookups::Done<std::vector<Remedy>> &done);

signals:
    void analysisReady(const batchscope::AnalysisPtr &analysis);
    void linkChanged(const batchscope::LinkStatus &status);
    /// The server's address leads to a different cluster than before. The collector records and publishes
    /// nothing more.
    void clusterReplaced();

private:
    /// While a kind of job is loading, its children would be taken for jobs of their own.
    bool areJobsLoading() const;
    SchedulerPlugin::Wiring wiringOf(size_t scheduler);
    CurrentJobs currentJobs() { return std::bind_front(&FollowedJobs::index, &m_analyser.jobs()); }
    void addConfigurationReaders(Gate gate);
    void addRuntimeFeeds();
    void addDeviceFeeds();
    void addAutoscalerReaders();
    void addLoadReaders(const MonitorOptions &options);
    void chooseApiMetrics(const QStringList &withJobs);
    Feed &addJobFeed(const Framework &framework);
    void addExternalFrameworks(const Discovery &discovery);
    void noteDiscovery(const Result<Discovery> &discovery);
    void addHistory(const MonitorOptions &options);
    void updateSources();
    void noteIdentity();
    /// Returns what history has of the job, and copies its failure and use into the snapshot's memory if they
    /// are missing there. Empty if history lacks the job.
    std::optional<PastJob> recall(const Uid &job);
    std::shared_ptr<const Catalogue> publishedCatalogue();
    WhatIfInput copyInput();
    void addForecaster(const MonitorOptions &options);
    void paceForecasts();
    bool arePodsAndJobsLoaded() const;
    /// Like `arePodsAndJobsLoaded`, but it also waits for the schedulers' queue entries, which load last on a
    /// large cluster.
    bool areObjectsLoaded() const;
    bool hasJustListedAll() const;
    bool isSnapshotCurrent() const;
    /// An analysis of the present snapshot, without the namespace filter.
    AnalysisPtr wholeAnalysis();

    void recordInTurn();
    void record();
    /// Answers the query if its metric is polled only while it is charted or pinned. Returns false, and does
    /// not call `done`, for any other metric.
    bool queryOnDemand(const SeriesQuery &query, TimeRange range,
                       const std::function<void(const SeriesSet &)> &done);
    void publishSoon();
    /// Publishes with the next change, or else after a little over one polling interval. That way a quiet
    /// cluster is not analysed for every poll.
    void publishLater();
    void publish();
    void refreshForecasts();
    Duration pauseAfter(Duration analysing) const;

    ContextLabel m_label;
    AnalysisSettings m_settings;
    QStringList m_fallbackNamespaces;
    bool m_waitsForTurn;
    bool m_isUnseen;
    bool m_isHidden;
    bool m_showsForecasts;
    ReadEnvironment m_environment;
    Catalogue m_catalogue;
    /// A copy of `m_catalogue` for other threads. It is replaced, and never changed.
    std::shared_ptr<const Catalogue> m_publishedCatalogue;
    /// The mistakes in the operator's frameworks file, or why it cannot be read.
    Result<QStringList> m_ownKinds;
    Snapshot m_snapshot;
    Analyser m_analyser{m_snapshot};
    Scraper m_scraper;
    Decoder m_decoder;
    DraDecoder m_draDecoder{m_decoder};
    Link m_link;
    Lookups m_lookups;
    LogReader m_logs;
    LogLookups m_logLookups;
    std::optional<JobUseSampler> m_useSampler; ///< Empty unless history is recorded.
    std::unique_ptr<Prometheus> m_prometheus;  ///< Outlives the readers that ask it.
    ReaderSet m_readers;
    std::vector<std::pair<const Feed *, const Framework *>> m_jobFeeds;
    std::unique_ptr<Recorder> m_recorder;
    HistoryOwner m_historyOwner;
    HistoryPlace m_historyPlace; ///< The history that the snapshot's trends and memory were first read from.
    DiscoveryPoller *m_discovery = nullptr;
    IdentityPoller *m_identity = nullptr;
    EventsPoller *m_events = nullptr;
    GpuPoller *m_gpus = nullptr;
    std::vector<ApiMetricsPoller *> m_apiMetrics;
    QStringList m_externalsAskedFor;
    bool m_awaitsExternals = false;
    QStringList m_pinnedMetrics;
    QTimer m_recordTimer; ///< Runs only where history is recorded.
    QDeadlineTimer m_recordIsFresh;

    /// The last record was put off, and is made as soon as the snapshot is current.
    bool m_isRecordDue = true;
    bool m_isReplaced = false;
    bool m_hasRecordedPods = false;
    /// Every feed has finished its first list. Set only if the cluster is read once.
    bool m_hasListedAll = false;
    QTimer m_publishTimer;
    QTimer m_laterTimer;
    QDeadlineTimer m_earliestPublish;
    std::vector<Uid> m_idleJobs; ///< The idle jobs of the last analysis.
    WhatIfs m_whatIfs;
    std::optional<Forecaster> m_forecaster;
};

} // namespace batchscope
