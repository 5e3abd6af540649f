#include "models/history/historystore.h"

#include "models/support/limits.h"

#include <algorithm>

namespace batchscope {

namespace {

constexpr Duration keptInMemory = 1h;

QString subjectOf(const Observation &observation)
{
    return observation.metric == metric::recorded ? observation.labels.value(u"of"_s) : observation.metric;
}

bool isForFile(const Observation &observation, const QList<SeriesQuery> &pins)
{
    const QString name = subjectOf(observation);
    const bool isScraped = observation.labels.contains(
        observation.metric == metric::recorded ? u"component"_s : u"scraped_from"_s);
    return !isScraped || name.startsWith(u"operators:") || name == metric::reconcileTime ||
           name == metric::reconcileErrors || std::ranges::count(pins, name, &SeriesQuery::metric) > 0;
}

} // namespace

HistoryStore::HistoryStore(const QString &path, HistoryLimits limits, InventPast inventPast,
                           Timestamp startedAt)
    : m_inventPast(std::move(inventPast)),
      m_fileStartsAt(m_inventPast ? startedAt : Timestamp()),
      m_startedAt(startedAt),
      m_memoryPrunedAt(startedAt),
      m_memory(HistoryDatabase::open({})),
      m_file(path, limits),
      m_precedence(path)
{
}

HistoryStore::Written HistoryStore::write(HistoryBatch &batch)
{
    Written written;
    if (!batch.mayWriteFile)
        m_precedence.withdraw();
    if (!batch.mayWriteFile || m_precedence.isOutranked(batch.view)) {
        m_file.release();
    } else if (m_file.claim()) {
        written.wantsReplay = !batch.isReplay;
        m_fileKnowsUsage = false;
    }
    // Rows that follow on from ones that the file never got would leave pods open for good.
    m_fileKnowsUsage |= batch.usage.areWhole;
    std::vector<Observation> forFile;
    std::ranges::copy_if(batch.observations, std::back_inserter(forFile),
                         [&](const Observation &one) { return isForFile(one, batch.pins); });
    m_file.write(batch.events, forFile, m_fileStartsAt, batch.now,
                 m_fileKnowsUsage ? std::exchange(batch.usage, {}) : UsageRows());
    written.source = m_file.source();
    if (!m_memory)
        return written;

    // Nodes and pods are most of the work, and need no second home.
    if (m_file.isWritten()) {
        std::erase_if(batch.events, [](const ObjectEvent &one) { return one.objects == u"pods"; });
        std::erase_if(batch.observations, [](const Observation &one) {
            const QString of = metric::recordedAs(subjectOf(one));
            return of == u"nodes" || of == u"pods";
        });
    }
    for (const ObjectEvent *event :
         (*m_memory)
             ->write(batch.events, batch.observations, batch.now - keptInMemory, batch.now)
             .value_or(std::vector<const ObjectEvent *>())) {
        // What was there before we started is not counted, or every start would look like a burst.
        if (event->objects == u"jobs" && event->at >= m_startedAt && jobEventNames().contains(event->event))
            written.newJobEvents.push_back(*event);
    }
    // Here events serve only to tell new ones from those seen before.
    constexpr qint64 mostEvents = 20'000;
    if (!batch.events.empty())
        (void)(*m_memory)->thinEvents(mostEvents, batch.now - 5min);
    if (batch.now - m_memoryPrunedAt >= 5min) {
        m_memoryPrunedAt = batch.now;
        (void)(*m_memory)->prune(keptInMemory, limits::recentHistoryBytes, batch.now);
    }
    return written;
}

SeriesSet HistoryStore::query(const SeriesQuery &query, TimeRange range, Timestamp now)
{
    if (m_inventPast) {
        m_file.claim();
        m_file.write({}, std::exchange(m_inventPast, {})(m_fileStartsAt), m_fileStartsAt, now);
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
