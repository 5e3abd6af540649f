// What a collector answers when it is asked: about one job, a what-if, or a series over time.

#include "models/history/recorded.h"
#include "models/metrics/promql.h"
#include "models/monitor/collector.h"
#include "models/schedulers/schedulerlist.h"

namespace batchscope {

std::optional<PastJob> Collector::recall(const Uid &job)
{
    if (m_historyPlace.path.isEmpty())
        return std::nullopt;
    const std::vector<PastJob> found = recordedJobs(m_historyPlace, {job}).value_or(std::vector<PastJob>());
    if (found.empty())
        return std::nullopt;
    const PastJob &past = found.front();
    JobMemory &memory = m_snapshot.memory;
    if (past.failure && past.failure->basis != Failure::Basis::None && !memory.failures.contains(job))
        memory.failures.insert(job, past.failure);
    if (past.use && !memory.uses.contains(job))
        memory.uses.insert(job, past.use);
    return past;
}

void Collector::describeJob(const Uid &job, const Lookups::Done<JobDetail> &done)
{
    m_lookups.describeJob(job, [this, done, past = recall(job)](JobDetail detail) {
        if (past)
            past->addStoryTo(detail, m_environment.clock());
        if (m_useSampler)
            detail.useProblem = m_useSampler->problemIn(detail.namespaceName);
        done(detail);
    });
}

void Collector::readFailureLog(const Uid &job, const Lookups::Done<FailureLog> &done)
{
    m_logLookups.readFailure(job, recall(job), done);
}

WhatIfInput Collector::copyInput()
{
    WhatIfInput input{.snapshot = m_snapshot,
                      .catalogue = publishedCatalogue(),
                      .markReaders = allMarkReaders(),
                      .kubectl = m_settings.kubectl};
    input.snapshot.catalogue = input.catalogue.get();
    input.snapshot.clock = [now = m_environment.clock()] { return now; };
    return input;
}

void Collector::playWhatIf(const WhatIfChanges &changes, const WhatIfs::OnOutcome &done)
{
    if (!areObjectsLoaded()) {
        done(fail(ErrorKind::Unavailable, tr("The cluster has not been read in full yet.")));
        return;
    }
    const SchedulerInfo &manager = m_snapshot.manager().info;
    std::optional<Resource> jobPriorities;
    if (const Result<Resource> entries = m_readers.resourceNamed(manager.entrySource))
        jobPriorities = {entries->group, QString(manager.jobPrioritySource).section(u'.', 0, 0),
                         entries->version, false};
    m_whatIfs.play(changes, jobPriorities, done);
}

void Collector::findRemedies(const Uid &job, const Lookups::Done<std::vector<Remedy>> &done)
{
    if (areObjectsLoaded())
        m_whatIfs.findRemedies(job, m_idleJobs, done);
    else
        done({});
}

bool Collector::queryOnDemand(const SeriesQuery &query, TimeRange range,
                              const std::function<void(const SeriesSet &)> &done)
{
    const auto answer = [=, this, waitedFrom = m_environment.clock()] {
        if (m_recordTimer.isActive())
            record();
        // Extend the range by the time spent waiting, so that it includes the new reading.
        m_recorder->query(query, {range.from, range.to + (m_environment.clock() - waitedFrom)}, done);
    };
    for (ApiMetricsPoller *poller : m_apiMetrics) {
        if (poller->index().contains(query.metric)) {
            poller->watchForChart(query.metric, answer);
            return true;
        }
    }
    if (m_gpus->readsPrometheus() || !m_gpus->index().contains(query.metric))
        return false;
    m_gpus->watchForChart(query.metric, answer);
    return true;
}

void Collector::query(const SeriesQuery &query, TimeRange range,
                      const std::function<void(const SeriesSet &)> &done)
{
    if (!query.expression.isEmpty()) {
        const auto answerOrRefuse = [done, range](const Result<SeriesSet> &set) {
            done(set ? *set : SeriesSet{.grid = TimeGrid::covering(range, 0s), .problem = set.error()});
        };
        if (m_prometheus)
            m_prometheus->query(query, range, answerOrRefuse);
        else
            answerOrRefuse(fail(tr("This context has no Prometheus. Give its address in the preferences.")));
        return;
    }
    if (!m_recorder) {
        done({TimeGrid::covering(range, 0s)});
        return;
    }
    if (m_recordTimer.isActive() && !m_isRecordDue && m_recordIsFresh.hasExpired())
        record();
    const auto answer = [=, this](const Result<SeriesSet> &remote) {
        if (remote && remote->recordedShare() > 0) {
            done(*remote);
            return;
        }
        m_recorder->query(query, range, [remote, done](SeriesSet set) {
            if (const std::optional<Error> problem = remote ? remote->problem : remote.error())
                set.problem = Error{
                    problem->kind,
                    tr("Prometheus gave nothing to use, so this is local history. %1").arg(problem->message)};
            done(set);
        });
    };
    if (queryOnDemand(query, range, done))
        return;
    if (m_prometheus && mayBeInPrometheus(query))
        m_prometheus->query(query, range, answer);
    else
        answer(SeriesSet());
}

void Collector::listEvents(const EventQuery &query,
                           const std::function<void(const std::vector<ObjectEvent> &)> &done)
{
    if (m_recorder)
        m_recorder->listEvents(query, done);
    else
        done({});
}

} // namespace batchscope
