#include "models/monitor/recorder.h"

#include "models/analysis/jobs.h"
#include "models/analysis/nodeload.h"
#include "models/support/limits.h"

namespace batchscope {
namespace {

constexpr Duration keptInMemory = 1h;

bool isCurrent(const Source &source)
{
    return source.state == SourceState::Ok || source.state == SourceState::Partial;
}

/// What was visible through these sources, or nothing if none of them is current.
std::optional<Labels> scopeOf(const std::vector<const Source *> &drawnFrom)
{
    std::optional<QStringList> visible;
    QStringList lacks;
    for (const Source *source : drawnFrom) {
        if (!isCurrent(*source) && source->state != SourceState::Absent)
            lacks.append(source->name);
        else if (isCurrent(*source) && (!visible || source->coverage == Coverage::Some))
            visible = source->namespaces;
    }
    if (!visible)
        return std::nullopt;
    Labels scope{{u"namespaces"_s, visible->join(u',')}};
    if (!lacks.isEmpty())
        scope.insert(u"lacks"_s, lacks.join(u','));
    return scope;
}

} // namespace

Recorder::Recorder(Snapshot &snapshot, const MonitorOptions &options, const Cluster &cluster)
    : m_snapshot(snapshot),
      m_clock(options.clock),
      m_interval(options.pacing.recordEvery),
      m_writes(options.history == HistoryUse::Record),
      m_inventPast(options.inventPast),
      m_pins(options.settings.pins),
      m_startedAt(floorTo(m_clock(), 1s)),
      m_fileStartsAt(m_inventPast ? m_startedAt : Timestamp()),
      m_eventsTakenAt(m_startedAt),
      m_memoryPrunedAt(m_startedAt),
      m_tracker(snapshot),
      m_memory(HistoryDatabase::open({})),
      m_file(options.isDemo ? QString() : historyPathOf(cluster), options.historyLimits)
{
}

void Recorder::observe(const std::vector<Observation> &observations)
{
    m_pending.insert(m_pending.end(), observations.begin(), observations.end());
}

void Recorder::observeObjects(TimeRange span)
{
    std::vector<const Source *> jobSources;
    for (const Framework &framework : m_snapshot.catalogue->frameworks) {
        if (!framework.onlyWhenManaged)
            jobSources.push_back(&m_snapshot.source(framework.resourceName()));
    }
    const auto cover = [&](const QString &of, const std::vector<const Source *> &drawnFrom) {
        const std::optional<Labels> scope = scopeOf(drawnFrom);
        if (scope)
            m_pending.push_back(recording(of, span, *scope));
        return scope.has_value();
    };
    cover(u"pods"_s, {&m_snapshot.source(sources::pods)});
    cover(u"services"_s, {&m_snapshot.source(sources::services)});
    cover(u"workloads"_s, {&m_snapshot.source(sources::workloads)});

    if (cover(u"jobs"_s, jobSources)) {
        for (const auto &[key, count] : countJobs(topLevelJobs(m_snapshot))) {
            const Labels labels{{u"resource"_s, key.resource},
                                {u"job_namespace"_s, key.namespaceName},
                                {u"managed"_s, key.managed},
                                {u"state"_s, key.what}};
            if (isCurrent(m_snapshot.source(key.resource)))
                m_pending.push_back({metric::jobs, labels, Observation::Kind::Level, double(count), span});
        }
    }
    if (cover(u"nodes"_s, {&m_snapshot.source(sources::nodeMetrics)})) {
        for (const NodeRow &node : nodeLoads(m_snapshot, {}, span.to).rows) {
            const Labels labels{{u"node"_s, node.record->name}, {u"pool"_s, node.record->pool}};
            for (const auto &[name, used] : {std::pair(metric::nodeCpu, node.cpu.used),
                                             std::pair(metric::nodeMemory, node.memory.used)}) {
                if (used)
                    m_pending.push_back({name, labels, Observation::Kind::Level, *used, span, 5min});
            }
        }
    }
}

bool Recorder::isKept(const Observation &observation) const
{
    const bool isRecording = observation.metric == metric::recorded;
    const QString name = isRecording ? observation.labels.value(u"of"_s) : observation.metric;
    const bool isScraped = observation.labels.contains(isRecording ? u"component"_s : u"scraped_from"_s);
    return !isScraped || name.startsWith(u"operators:") || name == metric::reconcileTime ||
           name == metric::reconcileErrors || std::ranges::count(m_pins, name, &SeriesQuery::metric) > 0;
}

void Recorder::count(const std::vector<ObjectEvent> &events)
{
    // What was there before we started is not counted, or every start would look like a burst.
    for (const ObjectEvent &event : events) {
        if (event.objects == u"jobs" && event.at >= m_startedAt && jobEventNames().contains(event.event))
            ++m_counts[{event.resource, event.namespaceName, event.managed, event.event}];
    }
}

void Recorder::record(bool isLive)
{
    const Timestamp now = m_clock();
    const bool claimed = (m_writes || m_inventPast) && m_file.claim();
    if (claimed)
        m_tracker.replay();

    std::vector<ObjectEvent> events;
    if (isLive) {
        // A longer pause than that was a sleep, whatever the link has noticed yet.
        if (m_coveredUntil && now > *m_coveredUntil && now - *m_coveredUntil < m_interval + 10s)
            observeObjects({*m_coveredUntil, now});
        events = m_tracker.takeEvents(m_eventsTakenAt + (now - m_eventsTakenAt) / 2);
        m_eventsTakenAt = now;
    }
    m_coveredUntil = isLive ? std::optional(now) : std::nullopt;

    std::vector<Observation> observations = std::exchange(m_pending, {});
    if (m_memory) {
        count((*m_memory)
                  ->write(events, observations, now - keptInMemory, now)
                  .value_or(std::vector<ObjectEvent>()));
        if (now - m_memoryPrunedAt >= 5min) {
            m_memoryPrunedAt = now;
            (void)(*m_memory)->prune(keptInMemory, limits::recentHistoryBytes, now);
        }
    }
    std::erase_if(observations, [this](const Observation &observation) { return !isKept(observation); });
    m_file.write(events, observations, m_fileStartsAt, now);
}

SeriesSet Recorder::query(const SeriesQuery &query, TimeRange range)
{
    const Timestamp now = m_clock();
    if (m_inventPast) {
        m_file.claim();
        m_file.write({}, std::exchange(m_inventPast, {})(m_startedAt), m_fileStartsAt, now);
    }
    const Result<SeriesSet> stored = m_file.query(query, range, now);
    SeriesSet set = stored.value_or(SeriesSet{TimeGrid::covering(range, 0s)});
    // The file is a little behind when another process writes it, which is no reason to leave it.
    constexpr double margin = 0.02;
    const Result<SeriesSet> recent =
        m_memory ? (*m_memory)->query(query, range, now) : fail(m_memory.error());
    if (recent && (set.recordedShare() == 0 ? set.series.empty()
                                            : recent->recordedShare() > set.recordedShare() + margin))
        set = *recent;
    if (!stored)
        set.problem =
            Error{stored.error().kind, tr("History cannot be read: %1.").arg(stored.error().message)};
    return set;
}

} // namespace batchscope
