#include "models/history/historystore.h"

#include "models/history/tiers.h"
#include "models/support/limits.h"

#include <algorithm>
#include <ranges>

namespace batchscope {

namespace {

constexpr Duration keptInMemory = 1h;
/// History is down once its writer has missed this many intervals.
constexpr int missedIntervals = 3;

QString subjectOf(const Observation &observation)
{
    return observation.metric == metric::recorded ? observation.labels.value(u"of"_s) : observation.metric;
}

bool isForFile(const Observation &observation, const QStringList &pinned)
{
    const QString name = subjectOf(observation);
    const bool isScraped = observation.labels.contains(
        observation.metric == metric::recorded ? u"component"_s : u"scraped_from"_s);
    return !isScraped || name.startsWith(u"operators:") || name == metric::reconcileTime ||
           name == metric::reconcileErrors || pinned.contains(name);
}

size_t rowsIn(const HistoryEntry &entry)
{
    return entry.events.size() + entry.observations.size() + entry.usage.jobs.size() +
           entry.usage.holds.size() + entry.usage.accruals.size() + entry.usage.idle.size() +
           entry.usage.spans.size() + entry.usage.forecasts.size() + entry.usage.outcomes.size() +
           entry.usage.capacity.size() + (entry.moments ? entry.moments->stories.size() + 1 : 0);
}

} // namespace

HistoryStore::HistoryStore(Setup setup)
    : m_setup(std::move(setup)),
      m_fileStartsAt(m_setup.inventPast ? m_setup.startedAt : Timestamp()),
      m_memoryPrunedAt(m_setup.startedAt),
      m_memory(HistoryDatabase::open({}))
{
    moveTo(m_setup.owner ? lastHistoryPlace(*m_setup.owner) : HistoryPlace());
}

void HistoryStore::moveTo(const Result<HistoryPlace> &place)
{
    m_placeProblem = place ? std::nullopt : std::optional(place.error());
    if (place && m_file && m_file->place() == *place)
        return;
    forgetFile();
    m_file.reset();
    m_precedence.reset();
    if (!place)
        return;
    m_file.emplace(*place, m_setup.readLimits);
    m_precedence.emplace(place->path);
}

void HistoryStore::followCluster()
{
    if (!m_setup.owner || !m_clusterId)
        return;
    // A context that cannot read the cluster's UID learns it here, once another context with the same address
    // has read it.
    moveTo(historyPlaceOf(*m_setup.owner, *m_clusterId));
    if (m_setup.records && !m_clusterId->isEmpty())
        m_placeProblem = problemOf(rememberCluster(*m_setup.owner, *m_clusterId));
}

Source HistoryStore::noteCluster(const QString &clusterId, Timestamp startedAt, Timestamp now)
{
    m_clusterId = clusterId;
    m_setup.startedAt = startedAt;
    followCluster();
    return source(now);
}

void HistoryStore::forgetFile()
{
    m_backlog.clear();
    m_fileKnowsEvents = m_fileKnowsUsage = false;
    m_keptMetrics.clear();
    m_moments = {};
}

bool HistoryStore::writeFile(HistoryBatch &batch, UsageRows usage)
{
    const Timestamp now = batch.entry.now;
    // Keep the file while there is a backlog, even during an outage, since no other process can write that
    // backlog.
    const bool wantsFile = batch.mayWriteFile || !m_backlog.empty();
    if (!wantsFile)
        m_precedence->withdraw();
    HistoryFile::Claim claim = HistoryFile::Claim::Refused;
    if (wantsFile && !m_precedence->isOutranked(batch.view))
        claim = m_file->claim(now);
    else
        m_file->release();
    m_isWriter = claim != HistoryFile::Claim::Refused;
    m_intervalsWithoutWriter =
        m_isWriter || !batch.mayWriteFile || m_file->hasWriter() ? 0 : m_intervalsWithoutWriter + 1;
    if (claim != HistoryFile::Claim::Kept)
        forgetFile();
    if (!m_isWriter)
        return false;

    m_fileKnowsEvents |= batch.isReplay;
    // Write changes in usage only after the file has received a full listing. Otherwise a pod that ended
    // while nobody was recording would seem to hold its GPUs for ever.
    m_fileKnowsUsage |= usage.isFullListing;
    HistoryEntry entry{.now = now,
                       .surelyReached = batch.entry.surelyReached,
                       .events = std::move(batch.entry.events),
                       .usage = m_fileKnowsUsage ? std::move(usage) : UsageRows(),
                       .notBefore = m_fileStartsAt,
                       .adoption = batch.entry.adoption};
    // Record no moments for the demo, whose moments are simulated when they are asked for. Tell all stories
    // again with a full listing, since a story can be stored only once its job's run is.
    if (batch.analysis && m_setup.owner) {
        if (entry.usage.isFullListing)
            m_moments.retellStories();
        const MomentRows &rows = entry.moments.emplace(m_moments.take(*batch.analysis, now, batch.followsOn));
        entry.usage.spans.push_back({m_setup.owner->spanOfMoments(), 1, {rows.chain, rows.at}});
    }
    std::ranges::copy_if(batch.entry.observations, std::back_inserter(entry.observations),
                         [&](const Observation &one) { return isForFile(one, batch.pinnedMetrics); });
    if (m_backlog.empty())
        keepPastOfNewPins(batch.pinnedMetrics);
    // Hand the events back, since memory needs them too. They are copied only for the backlog, because a
    // first record has very many.
    if (m_backlog.empty() && m_file->write(entry))
        batch.entry.events = std::move(entry.events);
    else
        batch.entry.events = m_backlog.emplace_back(std::move(entry)).events;
    writeBacklog();
    if (m_backlog.empty() && m_fileKnowsEvents)
        m_file->promiseWriteBy(now + missedIntervals * m_setup.interval);
    return !m_fileKnowsEvents;
}

void HistoryStore::keepPastOfNewPins(const QStringList &pinned)
{
    const QStringList before = std::exchange(m_keptMetrics, {});
    for (const QString &name : pinned) {
        if (before.contains(name) || (m_memory && m_file->copyMetric(**m_memory, name)))
            m_keptMetrics.append(name);
    }
}

void HistoryStore::writeBacklog()
{
    while (!m_backlog.empty() && m_file->write(m_backlog.front()))
        m_backlog.pop_front();
    // Drop a backlog that has grown past the limit. A replay then recovers what the objects that still exist
    // can tell. The first entry does not count, since it may list a whole cluster.
    size_t waiting = 0;
    for (const HistoryEntry &entry : m_backlog | std::views::drop(1))
        waiting += rowsIn(entry);
    if (waiting > limits::unwrittenHistoryRows) {
        forgetFile();
        m_hasDroppedBacklog = true;
    } else if (m_backlog.empty() && m_fileKnowsEvents) {
        m_hasDroppedBacklog = false;
    }
}

std::vector<ObjectEvent> HistoryStore::writeMemory(HistoryEntry &entry)
{
    HistoryDatabase &memory = **m_memory;
    // Keep nodes and pods out of memory while the file gets them, since they are most of the work.
    if (m_isWriter && m_backlog.empty()) {
        std::erase_if(entry.events, [](const ObjectEvent &one) { return one.objects == u"pods"; });
        std::erase_if(entry.observations, [](const Observation &one) {
            const QString of = metric::recordedAs(subjectOf(one));
            return of == u"nodes" || of == u"pods";
        });
    }
    (void)memory.mendHorizon(entry.now);
    std::vector<ObjectEvent> newJobEvents;
    for (const ObjectEvent *event :
         memory.write(entry.events, entry.observations, entry.now - keptInMemory, entry.now)
             .value_or(std::vector<const ObjectEvent *>())) {
        // What was there before we started is not counted, or every start would look like a burst.
        if (event->objects == u"jobs" && event->at >= m_setup.startedAt &&
            jobEventNames().contains(event->event))
            newJobEvents.push_back(*event);
    }
    // In memory, events are needed mainly to tell new events from those seen before, so few are kept.
    constexpr qint64 mostEvents = 20'000;
    if (!entry.events.empty())
        (void)memory.thinEvents(mostEvents, entry.now - 5min);
    if (std::chrono::abs(entry.now - m_memoryPrunedAt) >= 5min) {
        m_memoryPrunedAt = entry.now;
        (void)memory.prune({entry.now, keptInMemory, limits::recentHistoryBytes}, entry.now);
    }
    return newJobEvents;
}

HistoryStore::Written HistoryStore::write(HistoryBatch &batch)
{
    followCluster();
    Written written;
    m_isWriter = false;
    if (m_file)
        written.wantsReplay = writeFile(batch, std::exchange(batch.entry.usage, {}));
    written.source = source(batch.entry.now);
    if (!batch.keepsUnpinned)
        std::erase_if(batch.entry.observations,
                      [&](const Observation &one) { return !isForFile(one, batch.pinnedMetrics); });
    if (m_memory)
        written.newJobEvents = writeMemory(batch.entry);
    return written;
}

Source HistoryStore::source(Timestamp now) const
{
    Source source = m_file ? m_file->source(now) : historySource(SourceState::Ok);
    if (source.state == SourceState::Unavailable)
        return source;
    if (m_placeProblem)
        return historySource(m_file ? SourceState::Partial : SourceState::Unavailable,
                             tr("The record of which history file belongs to this context cannot be used. %1")
                                 .arg(m_placeProblem->message),
                             tr("Mend that. Recording resumes by itself."));
    if (m_isWriter && m_hasDroppedBacklog)
        return historySource(SourceState::Unavailable,
                             tr("The file has missed too much, and is being brought up to date."),
                             tr("Free some space, if the disk is full. Recording resumes by itself."));
    if (m_intervalsWithoutWriter >= missedIntervals)
        return historySource(SourceState::Unavailable,
                             tr("Nothing is being recorded. Another Batchscope with wider permissions should "
                                "be recording this cluster, but is not."),
                             tr("See whether that process is suspended. Once it ends, this one takes over."));
    if (!m_setup.records && !m_file->hasWriter())
        source.detail += tr(" Nothing records it now: that takes the window, or \"batchscope serve\".");
    return source;
}

SeriesSet HistoryStore::query(const SeriesQuery &query, TimeRange range, Timestamp now)
{
    if (m_setup.inventPast) {
        m_file->claim(now);
        (void)m_file->write({.now = now,
                             .observations = std::exchange(m_setup.inventPast, {})(m_fileStartsAt),
                             .notBefore = m_fileStartsAt});
    }
    const Result<SeriesSet> stored = m_file ? m_file->query(query, range, now) : fail(*m_placeProblem);
    SeriesSet set = stored.value_or(SeriesSet{TimeGrid::covering(range, 0s)});

    // Prefer the file unless memory covers clearly more of the range. A file that another process writes is
    // always a little behind.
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

std::vector<ObjectEvent> HistoryStore::events(const EventQuery &query, Timestamp now)
{
    std::vector<ObjectEvent> found = m_file ? m_file->events(query) : std::vector<ObjectEvent>();
    // Memory has what a file that is behind, or cannot be written, lacks.
    if (m_memory)
        std::ranges::move((*m_memory)->events(query).value_or(std::vector<ObjectEvent>()),
                          std::back_inserter(found));
    if (m_setup.inventEvents) {
        // The demo counts only its invented past, and not what its live objects tell of that time.
        std::erase_if(found, [this](const ObjectEvent &one) { return one.at < m_fileStartsAt; });
        std::ranges::move(m_setup.inventEvents(query, m_fileStartsAt, resolutionFor(query.range.from, now)),
                          std::back_inserter(found));
    }

    const auto identity = [](const ObjectEvent &one) { return std::tie(one.uid, one.ordinal); };
    std::ranges::stable_sort(found, {}, identity);
    found.erase(std::ranges::unique(found, {}, identity).begin(), found.end());
    std::ranges::stable_sort(found, std::greater(), &ObjectEvent::at);
    found.resize(std::min(found.size(), size_t(limits::eventsListed)));
    return found;
}

} // namespace batchscope
