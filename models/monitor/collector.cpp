#include "models/monitor/collector.h"

#include "models/history/recorded.h"
#include "models/nodes/gpureadings.h"
#include "models/support/background.h"

#include <QElapsedTimer>

namespace batchscope {

namespace {

template <typename Reader>
bool isAnyLoading(const ReaderSet &readers)
{
    return std::ranges::any_of(readers.all(), [](const SourceReader *reader) {
        return qobject_cast<const Reader *>(reader) && reader->source().state == SourceState::Loading;
    });
}

} // namespace

Collector::~Collector()
{
    if (m_recordTimer.isActive())
        record();
}

void Collector::proceed()
{
    m_waitsForTurn = false;
    for (SourceReader *reader : m_readers.all())
        reader->resume();
    m_scraper.resume();
    publishSoon();
}

void Collector::chooseApiMetrics(const QStringList &withJobs)
{
    QStringList namespaces =
        m_settings.namespaces.isEmpty() ? m_fallbackNamespaces + withJobs : m_settings.namespaces;
    namespaces.removeDuplicates();
    for (ApiMetricsPoller *poller : m_apiMetrics)
        poller->setWanted(m_recorder ? m_pinnedMetrics : QStringList(),
                          m_recorder && poller == m_apiMetrics.front() ? m_settings.nodeMetric : QString(),
                          namespaces);
}

void Collector::setAnalysisSettings(const AnalysisSettings &settings)
{
    m_settings = settings;
    setIdleThreshold(m_snapshot, settings.load.idlePercent);
    m_publishTimer.start(0);
}

void Collector::setLabel(const ContextLabel &label)
{
    m_label = label;
    m_publishTimer.start(0);
}

bool Collector::hasJustListedAll() const
{
    return !m_hasListedAll && !isAnyLoading<Feed>(m_readers);
}

void Collector::publishSoon()
{
    // A command that reads the cluster once is waiting for the last source, so publish without the usual
    // pause.
    if (m_environment.following == Following::Once &&
        (!isAnyLoading<SourceReader>(m_readers) || hasJustListedAll()))
        m_publishTimer.start(0);
    if (!m_publishTimer.isActive())
        m_publishTimer.start(int(m_earliestPublish.remainingTime()));
}

void Collector::publishLater()
{
    if (!m_laterTimer.isActive())
        m_laterTimer.start(m_environment.pacing.metricsEvery * 11 / 10);
}

void Collector::setPinnedMetrics(const QStringList &metrics)
{
    m_pinnedMetrics = metrics;
    if (!m_recorder)
        return;
    m_recorder->setPinnedMetrics(metrics);
    m_gpus->setKept(metrics);
    m_publishTimer.start(0);
}

void Collector::setUnseen(bool isUnseen)
{
    m_isUnseen = isUnseen;
    paceForecasts();
    if (m_recorder)
        m_recorder->setUnseen(isUnseen);
    m_publishTimer.start(0);
}

void Collector::setHidden(bool isHidden)
{
    m_isHidden = isHidden;
    paceForecasts();
    m_publishTimer.start(0);
}

void Collector::paceForecasts()
{
    if (m_forecaster)
        m_forecaster->setUnseen(m_isUnseen || m_isHidden || !m_showsForecasts);
}

void Collector::noteIdentity()
{
    if (m_recorder)
        m_recorder->noteCluster();
    publishSoon();
    const Result<HistoryPlace> place = historyPlaceOf(m_historyOwner, m_snapshot.clusterId);
    if (m_label.isDemo || !place || place->path == m_historyPlace.path)
        return;
    m_historyPlace = *place;
    if (m_forecaster)
        m_forecaster->setPast(std::bind_front(&recordedRecollection, *place));
    JobMemory recalled = recordedMemory(*place, m_useSampler.has_value(), m_environment.clock());
    recalled.failures.insert(m_snapshot.memory.failures);
    recalled.uses.insert(m_snapshot.memory.uses);
    for (const auto &[node, endings] : m_snapshot.memory.endings.asKeyValueRange())
        recalled.endings[node].insert(endings);
    m_snapshot.memory = std::move(recalled);
    // What history says of idle GPUs must not replace a newer reading.
    if (m_snapshot.gpuReadings.isEmpty())
        m_snapshot.trends = recordedTrends(*place, m_settings.load.idlePercent, m_environment.clock());
    // The cluster's id has led to history that the context could not find by itself, as when its address or
    // CA is new. Remember the id, so that `lastHistoryPlace` finds that history.
    const Result<HistoryPlace> last = lastHistoryPlace(m_historyOwner);
    if (!m_snapshot.clusterId.isEmpty() && last && last->files().isEmpty() && !place->files().isEmpty())
        (void)rememberCluster(m_historyOwner, m_snapshot.clusterId);
}

std::shared_ptr<const Catalogue> Collector::publishedCatalogue()
{
    if (!m_publishedCatalogue || m_publishedCatalogue->size() != m_catalogue.size())
        m_publishedCatalogue = std::make_shared<const Catalogue>(m_catalogue);
    return m_publishedCatalogue;
}

bool Collector::areJobsLoading() const
{
    return std::ranges::any_of(
        m_jobFeeds, [](const auto &feed) { return feed.first->source().state == SourceState::Loading; });
}

bool Collector::isSnapshotCurrent() const
{
    // Until the Workloads have loaded, it is not known which jobs Kueue manages.
    return m_link.status().state == LinkState::Live && m_identity->isSettled() &&
           m_snapshot.managedJobsSource().state != SourceState::Loading && !m_snapshot.isLoadingDevices() &&
           !areJobsLoading() && std::ranges::none_of(m_snapshot.sources, &Source::isCatchingUp);
}

AnalysisPtr Collector::wholeAnalysis()
{
    m_analyser.update(m_settings, m_environment.clock());
    Analysis analysis = m_analyser.unfiltered();
    analysis.catalogue = publishedCatalogue();
    analysis.link = m_link.status();
    return releasedInBackground(std::move(analysis));
}

void Collector::recordInTurn()
{
    // A record needs an up-to-date analysis. If one is waiting to be published, publish it first, so that the
    // work serves both.
    if (m_publishTimer.isActive() && !m_isRecordDue) {
        m_publishTimer.stop();
        publish();
    }
    record();
}

void Collector::record()
{
    // After a sleep this may run before the link's own timer, and would take the old snapshot for the
    // present.
    m_link.noticeSleep();
    updateSources();
    const bool isLive = isSnapshotCurrent();
    m_isRecordDue = !isLive;
    if (!isLive && !m_link.status().isDown())
        return;
    m_hasRecordedPods |= isLive && m_snapshot.source(sources::pods).isCurrent();
    // Restart the timer, so that a record which a chart has asked for replaces the next regular one.
    m_recordTimer.start();
    m_recorder->record(isLive ? wholeAnalysis() : nullptr, areObjectsLoaded(), m_settings.keepsLogTails);
    m_recordIsFresh.setRemainingTime(m_environment.pacing.recordEvery / 5);
}

void Collector::updateSources()
{
    m_snapshot.sources.clear();
    for (SourceReader *reader : m_readers.all())
        m_snapshot.sources.push_back(reader->source());
    for (const auto &[feed, framework] : m_jobFeeds)
        m_snapshot.installed[framework->index] = framework->onlyWhenManaged ? true : feed->isInstalled();
    for (SourceReader *reader : m_readers.all())
        reader->noteSources();

    if (const std::optional<Integrations> &integrations = m_snapshot.manager().integrations;
        integrations && integrations->externalFrameworks != m_externalsAskedFor) {
        m_externalsAskedFor = integrations->externalFrameworks;
        m_awaitsExternals = true;
        QStringList groups;
        for (const QString &name : std::as_const(m_externalsAskedFor))
            groups.append(name.section(u'.', 2));
        m_discovery->addGroups(groups);
    }
    if (Source &discovery = m_snapshot.sources.front();
        m_awaitsExternals && discovery.state == SourceState::Ok)
        discovery.state = SourceState::Loading;
    if (!m_ownKinds || !m_ownKinds->isEmpty()) {
        m_snapshot.sources.push_back({sources::ownFrameworks, tr("Your own kinds of job"),
                                      m_ownKinds ? SourceState::Partial : SourceState::Unavailable,
                                      m_ownKinds ? m_ownKinds->join(u' ') : m_ownKinds.error().message,
                                      tr("Correct that line, and open the context again.")});
    }
    m_scraper.update(m_snapshot);
    if (m_recorder)
        m_snapshot.sources.push_back(m_recorder->source());
}

void Collector::publish()
{
    m_laterTimer.stop();
    if (m_isReplaced)
        return;
    updateSources();
    if (m_environment.following == Following::Once && hasJustListedAll()) {
        m_hasListedAll = true;
        // The pollers that waited for the lists have only just begun. Most answer at once, so a short delay
        // saves an analysis.
        if (isAnyLoading<SourceReader>(m_readers)) {
            constexpr Duration quickAnswer = 250ms;
            m_publishTimer.start(quickAnswer);
            return;
        }
    }
    // The first record of all pods takes long. Make it as part of loading, so that it does not delay a live
    // change.
    const bool podsAreNew = !m_hasRecordedPods && m_snapshot.source(sources::pods).isCurrent();
    const bool isRecordDue = m_recordTimer.isActive() && (m_isRecordDue || podsAreNew) && isSnapshotCurrent();
    if (!isRecordDue)
        refreshForecasts();

    QElapsedTimer work;
    work.start();
    const std::shared_ptr<Analysis> analysis =
        releasedInBackground(m_analyser.analyse(m_settings, m_environment.clock()));
    // While objects are still loading, every job seems to lack its pods.
    if (arePodsAndJobsLoaded() && m_events->want(analysis->namespacesNeedingEvents)) {
        updateSources();
        analysis->sources = m_snapshot.sources;
    }
    if (m_recordTimer.isActive() && arePodsAndJobsLoaded() && m_identity->isSettled())
        m_logs.want(analysis->wantedLogs);
    m_idleJobs = analysis->idleJobs;
    analysis->catalogue = publishedCatalogue();
    analysis->context = m_label;
    analysis->link = m_link.status();
    analysis->counters = m_scraper.counters(m_snapshot.source(sources::pods), m_settings.namespaces);
    analysis->metrics = m_scraper.index();
    for (const ApiMetricsPoller *poller : m_apiMetrics)
        analysis->metrics.insert(poller->index());
    analysis->metrics.insert(m_gpus->index());
    chooseApiMetrics(analysis->namespaces);

    m_earliestPublish.setRemainingTime(pauseAfter(Duration(work.elapsed())));
    if (isRecordDue) {
        record();
        publishSoon();
    }
    emit analysisReady(analysis);
}

void Collector::refreshForecasts()
{
    if (!m_forecaster || !areObjectsLoaded() || !m_identity->isSettled() || m_link.status().isDown())
        return;
    if (m_recorder && m_recorder->isWritingMuch())
        return;
    if (m_environment.following == Following::Continuously)
        m_forecaster->refreshSoon();
    else if (!m_snapshot.forecasts && !isAnyLoading<SourceReader>(m_readers))
        m_forecaster->refreshNow([this] { m_analyser.update(m_settings, m_environment.clock()); });
}

Duration Collector::pauseAfter(Duration analysing) const
{
    const Pacing &pacing = m_environment.pacing;
    // Analysis takes at most half of this thread's time. It takes far less if nobody watches, or if only the
    // last analysis matters.
    if (m_environment.following == Following::Once)
        return std::max(pacing.publishEvery, Pacing::restWhenUnwatched * analysing);
    const int rest = m_isUnseen || m_isHidden ? Pacing::restWhenUnwatched : pacing.restPerAnalysis;
    const Duration thrifty = std::min(rest * analysing, pacing.recordEvery);
    return std::max({pacing.publishEvery - analysing, analysing, thrifty});
}

bool Collector::areObjectsLoaded() const
{
    return arePodsAndJobsLoaded() &&
           std::ranges::none_of(m_snapshot.schedulers, [this](const SchedulerState &one) {
               return m_snapshot.source(one.info.entrySource).state == SourceState::Loading;
           });
}

bool Collector::arePodsAndJobsLoaded() const
{
    const auto isLoading = [this](QAnyStringView name) {
        return m_snapshot.source(name).state == SourceState::Loading;
    };

    return !isLoading(sources::pods) && !isLoading(sources::nodes) && !isLoading(sources::nodeClaims) &&
           !m_snapshot.isLoadingDevices() && !areJobsLoading();
}

} // namespace batchscope
