#include "models/monitor/recorder.h"

#include "models/analysis/jobs.h"
#include "models/analysis/nodeload.h"
#include "models/history/levels.h"
#include "models/support/background.h"
#include "models/support/platform/posix.h"

namespace batchscope {

Recorder::Recorder(Snapshot &snapshot, const MonitorOptions &options, const Cluster &cluster)
    : m_snapshot(snapshot),
      m_clock(options.clock),
      m_interval(options.pacing.recordEvery),
      m_writes(options.history == HistoryUse::Record || options.isDemo),
      m_pins(options.settings.pins),
      m_startedAt(floorTo(m_clock(), 1s)),
      m_eventsTakenAt(m_startedAt),
      m_events(snapshot),
      m_usage(snapshot, options.analysis.load.idlePercent),
      m_takeJobEvents(options.takeJobEvents)
{
    const QString path = options.isDemo ? QString() : historyPathOf(cluster);
    m_source = HistoryFile(path, options.historyLimits).source();
    if (options.history == HistoryUse::Record)
        Changes::replay(snapshot);
    // A connection must stay on the thread that made it.
    m_sqlThread.setMaxThreadCount(1);
    m_sqlThread.setExpiryTimeout(-1);
    m_sqlThread.start([this, path, limits = options.historyLimits, past = options.inventPast] {
        yieldToOtherThreads();
        m_store = std::make_unique<HistoryStore>(path, limits, past, m_startedAt);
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

void Recorder::interrupt(bool keepsFile)
{
    m_coveredUntil = m_nodesCoveredUntil = std::nullopt;
    m_usage.interrupt();
    m_wantsFile &= keepsFile;
}

void Recorder::observeLevels(TimeRange span)
{
    if (m_latest && m_latest->settings.namespaces.isEmpty())
        observe(observeObjects(m_snapshot, m_latest->jobs.rows, span));
    else
        observe(observeObjects(m_snapshot, topLevelJobs(m_snapshot), span));
    if (!m_snapshot.source(sources::nodes).isCurrent())
        return;
    const std::vector<NodeRow> nodes = nodeLoads(m_snapshot, {}, span.to).rows;
    observe(observePools(nodes, span));
    // Series for each node are kept by five minutes, so a large cluster's need not be written each time.
    constexpr size_t fewNodes = 200;
    m_nodesCoveredUntil = m_nodesCoveredUntil.value_or(span.from);
    if (nodes.size() <= fewNodes || span.to - *m_nodesCoveredUntil >= 2min)
        observe(observeNodes(nodes, {*std::exchange(m_nodesCoveredUntil, span.to), span.to}));
}

void Recorder::record(bool isLive)
{
    const Timestamp now = m_clock();
    // A longer pause than that was a sleep, whatever the link has noticed yet.
    if (isLive && m_coveredUntil && now >= *m_coveredUntil && now - *m_coveredUntil < m_interval + 10s) {
        if (now > *m_coveredUntil)
            observeLevels({*m_coveredUntil, now});
    } else {
        interrupt(true);
    }
    m_wantsFile |= isLive && m_writes;

    const auto batch = std::make_shared<HistoryBatch>(HistoryBatch{
        .now = now,
        .observations = std::exchange(m_pending, {}),
        .pins = m_pins,
        .mayWriteFile = m_wantsFile,
        .view = {m_snapshot.source(sources::pods).coverage, m_snapshot.source(u"jobs.batch").coverage}});
    if (isLive) {
        const Changes changes = Changes::takeFrom(m_snapshot);
        batch->events = m_events.eventsOf(changes, m_eventsTakenAt + (now - m_eventsTakenAt) / 2);
        batch->usage = m_usage.take(changes, now);
        batch->isReplay = std::exchange(m_isReplaying, false);
        m_coveredUntil = m_eventsTakenAt = now;
    }
    runInBackground(
        &m_sqlThread, this,
        [this, batch] {
            const bool isLarge = batch->events.size() > 2000;
            HistoryStore::Written written = m_store->write(*batch);
            *batch = {};
            if (isLarge)
                returnFreeMemory();
            return written;
        },
        std::bind_front(&Recorder::noteWritten, this));
}

void Recorder::noteWritten(const HistoryStore::Written &written)
{
    if (written.wantsReplay) {
        Changes::replay(m_snapshot);
        m_usage.interrupt();
        m_isReplaying = true;
    }
    if (m_takeJobEvents)
        m_takeJobEvents(written.newJobEvents);
    m_source = written.source;
    emit changed();
}

void Recorder::query(const SeriesQuery &query, TimeRange range,
                     const std::function<void(const SeriesSet &)> &done)
{
    runInBackground(
        &m_sqlThread, this,
        [this, query, range, now = m_clock()] { return m_store->query(query, range, now); }, done);
}

} // namespace batchscope
