#include "models/monitor/recorder.h"

#include "models/history/adoptionreading.h"
#include "models/history/levels.h"
#include "models/support/background.h"
#include "models/support/platform/posix.h"

namespace batchscope {

Recorder::Recorder(Snapshot &snapshot, FollowedJobs &jobs, const MonitorOptions &options,
                   const HistoryOwner &owner, const ServerClock &clock, OutcomeTracker::FindTail findTail)
    : m_snapshot(snapshot),
      m_jobs(jobs),
      m_clock(clock),
      m_interval(options.pacing.recordEvery),
      m_writes(options.history == HistoryUse::Record || options.isDemo),
      m_isUnseen(options.isUnseen),
      m_pinnedMetrics(pinnedMetrics(options.settings.boards)),
      m_events(snapshot),
      m_usage(snapshot),
      m_outcomes(snapshot, std::move(findTail)),
      m_takeJobEvents(options.takeJobEvents),
      m_source(historySource(SourceState::Loading))
{
    m_sinceStart.start();
    if (options.history == HistoryUse::Record)
        Changes::replay(snapshot);
    const HistoryStore::Setup setup{.owner = options.isDemo ? std::nullopt : std::optional(owner),
                                    .readLimits = options.readHistoryLimits,
                                    .interval = m_interval,
                                    .records = m_writes,
                                    .inventPast = options.inventPast,
                                    .startedAt = floorTo(clock.now(), 1s),
                                    .inventEvents = options.inventEvents};
    // A connection must stay on the thread that made it.
    m_sqlThread.setMaxThreadCount(1);
    m_sqlThread.setExpiryTimeout(-1);
    m_sqlThread.start([this, setup] {
        yieldToOtherThreads();
        m_store = std::make_unique<HistoryStore>(setup);
    });
}

Recorder::~Recorder()
{
    m_sqlThread.start([this] { m_store.reset(); });
    m_sqlThread.waitForDone();
}

void Recorder::observe(const std::vector<Observation> &observations)
{
    if (m_writes)
        m_pending.insert(m_pending.end(), observations.begin(), observations.end());
}

void Recorder::noteCluster()
{
    // The server's time is not known before this call, so work out here when the recorder started by that
    // clock.
    const Timestamp now = m_clock.now();
    const Timestamp startedAt = floorTo(now - Duration(m_sinceStart.elapsed()), 1s);
    runInBackground(
        &m_sqlThread, this,
        [this, id = m_snapshot.clusterId, startedAt, now] {
            return m_store->noteCluster(id, startedAt, now);
        },
        std::bind_front(&Recorder::noteSource, this));
}

void Recorder::interrupt()
{
    m_coveredUntil = m_nodesCoveredUntil = std::nullopt;
    m_usage.interrupt();
}

void Recorder::noteOutage()
{
    interrupt();
    m_isCutOff = true;
}

Source Recorder::source() const
{
    // Records are also put off while a list is under way, which may drag on.
    const bool isOverdue = m_eventsTakenAt && m_clock.now() - *m_eventsTakenAt > 3 * m_interval + 30s;
    if (!m_writes || (!m_isCutOff && !isOverdue))
        return m_source;
    return historySource(SourceState::Unavailable,
                         tr("Nothing is recorded while the cluster cannot be read."),
                         tr("Recording resumes by itself."));
}

void Recorder::observeLevels(const Analysis &analysis, TimeRange span)
{
    observe(observeObjects(m_snapshot, analysis.jobs.rows, span));
    if (analysis.isSettled())
        observe(observeHeadlines(analysis, span));
    if (!m_snapshot.source(sources::nodes).isCurrent())
        return;
    const std::vector<NodeRow> &nodes = analysis.nodes.rows.all();
    observe(observePools(nodes, span));
    if (!areNodesDue(nodes.size(), span.to))
        return;
    const std::vector<Observation> loads =
        observeNodes(nodes, {m_nodesCoveredUntil.value_or(span.from), span.to});
    m_nodesCoveredUntil = loads.empty() ? std::nullopt : std::optional(span.to);
    observe(loads);
}

/// Whether to write the series of each node. History keeps those in five-minute steps, so a large cluster
/// need not write them with every record. A moment shows only the load of its own step, so they are written
/// as each step begins, and again halfway through it.
bool Recorder::areNodesDue(size_t nodes, Timestamp now) const
{
    constexpr size_t fewNodes = 200;
    // History counts whole seconds, so a record in the first second of a step belongs to the step before.
    const auto halfOf = [](Timestamp time) { return floorTo(time - 1s, 150s); };
    return nodes <= fewNodes || !m_nodesCoveredUntil || halfOf(now) != halfOf(*m_nodesCoveredUntil);
}

void Recorder::record(const AnalysisPtr &analysis, bool isLoaded, bool keepsLogText)
{
    const bool isLive = analysis != nullptr;
    const Timestamp now = m_clock.now();
    // A longer gap since the last record means that the computer slept, even if the link has not noticed yet.
    if (isLive && m_coveredUntil && now >= *m_coveredUntil && now - *m_coveredUntil < m_interval + 10s) {
        if (now > *m_coveredUntil)
            observeLevels(*analysis, {*m_coveredUntil, now});
    } else {
        interrupt();
    }
    // After a while without the server, the file is left to any other context that still reaches the cluster.
    const bool wasLiveLately = m_eventsTakenAt && now - *m_eventsTakenAt < 2 * m_interval;

    const auto batch = std::make_shared<HistoryBatch>(HistoryBatch{
        .entry = {.now = now,
                  .surelyReached = m_clock.surelyReached(),
                  .observations = std::exchange(m_pending, {})},
        .pinnedMetrics = m_pinnedMetrics,
        .keepsUnpinned = !m_isUnseen,
        .mayWriteFile = m_writes && (isLive || wasLiveLately),
        .view = {m_snapshot.source(sources::pods).coverage, m_snapshot.source(u"jobs.batch").coverage}});
    if (isLive) {
        const Changes changes = Changes::takeFrom(m_snapshot, m_jobs);
        const Timestamp last = m_eventsTakenAt.value_or(now);
        batch->entry.events = m_events.eventsOf(changes, last + (now - last) / 2, now);
        UsageRows &usage = batch->entry.usage = m_usage.take(changes, now, analysis.get());
        usage.outcomes = m_outcomes.take(changes, usage.isFullListing, keepsLogText, now);
        usage.forecasts = m_forecasts.take(m_snapshot.forecasts.get(), usage.isFullListing);
        batch->entry.adoption = observeAdoption(m_snapshot, {m_coveredUntil.value_or(now), now});
        batch->analysis = isLoaded ? analysis : nullptr;
        batch->followsOn = std::exchange(m_hasMoment, isLoaded) && m_coveredUntil;
        batch->isReplay = std::exchange(m_isReplaying, false);
        m_coveredUntil = m_eventsTakenAt = now;
        m_isCutOff = false;
    }
    const bool isLarge = batch->entry.events.size() > 2000;
    const bool hasAllJobs = batch->entry.usage.isFullListing;
    m_largeWrites += isLarge ? 1 : 0;
    runInBackground(
        &m_sqlThread, this,
        [this, batch, isLarge] {
            HistoryStore::Written written = m_store->write(*batch);
            *batch = {};
            if (isLarge)
                returnFreeMemory();
            return written;
        },
        [this, isLarge, hasAllJobs](const HistoryStore::Written &written) {
            m_largeWrites -= isLarge ? 1 : 0;
            if (hasAllJobs)
                emit wroteAllJobs();
            noteWritten(written);
        });
}

void Recorder::noteWritten(const HistoryStore::Written &written)
{
    if (written.wantsReplay && !m_isReplaying) {
        Changes::replay(m_snapshot);
        m_usage.interrupt();
        m_events.expectReplay();
        m_isReplaying = true;
    }
    if (m_takeJobEvents)
        m_takeJobEvents(written.newJobEvents);
    noteSource(written.source);
}

void Recorder::noteSource(const Source &source)
{
    const bool isNews = source.state != m_source.state;
    m_source = source;
    if (isNews)
        emit changed();
    else
        emit refreshed();
}

void Recorder::query(const SeriesQuery &query, TimeRange range,
                     const std::function<void(const SeriesSet &)> &done)
{
    runInBackground(
        &m_sqlThread, this,
        [this, query, range, now = m_clock.now()] { return m_store->query(query, range, now); }, done);
}

void Recorder::listEvents(const EventQuery &query,
                          const std::function<void(const std::vector<ObjectEvent> &)> &done)
{
    runInBackground(
        &m_sqlThread, this, [this, query, now = m_clock.now()] { return m_store->events(query, now); }, done);
}

} // namespace batchscope
