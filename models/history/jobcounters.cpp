#include "models/history/jobcounters.h"

namespace batchscope {
namespace {

constexpr Duration countedJobsRememberedFor = 15min;

QString jobOf(const ObjectEvent &event)
{
    return nameInFleet(event.resource, event.namespaceName, event.name);
}

/// Whether the event counts on a MultiKueue job's manager. A worker's copy is created and deleted with each
/// dispatch, which is not the creation or deletion of the job.
bool belongsToManager(const ObjectEvent &event)
{
    return event.event == u"created" || event.event == u"deleted";
}

QSet<QString> originalsIn(const std::vector<AnalysisPtr> &clusters)
{
    QSet<QString> names;
    for (const AnalysisPtr &cluster : clusters) {
        for (const JobRow &job : cluster->jobs.rows) {
            if (job.role == MultiKueueRole::Original)
                names.insert(nameInFleet(job.record->framework->resourceName, job.record->namespaceName,
                                         job.record->name));
        }
    }
    return names;
}

} // namespace

void JobCounters::count(const QString &context, const ObjectEvent &event)
{
    ++m_counts[context][{event.resource, event.namespaceName, event.managed, event.event}];
}

void JobCounters::add(const QString &context, const std::vector<ObjectEvent> &events, Timestamp now)
{
    const std::scoped_lock lock(m_mutex);
    for (const ObjectEvent &event : events) {
        if (event.role == (belongsToManager(event) ? MultiKueueRole::Copy : MultiKueueRole::Original)) {
            m_doubtful.push_back({context, event, now});
            continue;
        }
        count(context, event);
        // Note every deletion, whatever its role. An original that was recognised only by its Workload has no
        // role once the Workload is gone.
        if (event.role != MultiKueueRole::None || event.event == u"deleted")
            m_accountedFor.insert({jobOf(event), event.event}, now);
    }
}

void JobCounters::settle(const std::vector<AnalysisPtr> &clusters, Timestamp now)
{
    const std::scoped_lock lock(m_mutex);
    const QSet<QString> originals = m_doubtful.empty() ? QSet<QString>() : originalsIn(clusters);
    for (Doubtful &one : std::exchange(m_doubtful, {})) {
        const QString job = jobOf(one.event);
        const bool isRepeat = belongsToManager(one.event)
                                  ? originals.contains(job) || m_accountedFor.contains({job, u"deleted"_s})
                                  : m_accountedFor.contains({job, one.event.event});
        if (isRepeat)
            continue;
        if (now - one.seenAt >= m_patience)
            count(one.context, one.event);
        else
            m_doubtful.push_back(std::move(one));
    }
    m_accountedFor.removeIf(
        [&](const auto &entry) { return now - entry.value() > countedJobsRememberedFor; });
}

JobCounts JobCounters::of(const QString &context) const
{
    const std::scoped_lock lock(m_mutex);
    return m_counts.value(context);
}

} // namespace batchscope
