#include "models/session/viewpoint.h"

#include "models/support/background.h"
#include "models/support/text.h"

namespace batchscope {

namespace {

/// Makes a job's detail from its row in a moment. It is for a job whose run history lacks, as under a role
/// that cannot read pods.
JobDetail detailFromRow(const AnalysisPtr &moment, const Uid &uid)
{
    JobDetail detail{.isFromHistory = true};
    for (const JobRow &job : moment ? moment->jobs.rows : JobRows()) {
        if (job.record->uid != uid)
            continue;
        detail.timeline.push_back({job.record->created, tr("Created")});
        if (const std::optional<ReasonCode> reason = job.reason())
            detail.timeline.push_back({job.waiting->since, tr("Began to wait"), labelOf(*reason)});
        if (isFinished(job.state))
            detail.timeline.push_back({job.record->stateSince, labelOf(job.state)});
    }
    return detail;
}

} // namespace

Viewpoint::Viewpoint(Session &session) : m_session(session)
{
    connect(&session, &Session::analysisChanged, this, [this] {
        if (!m_moment)
            emit analysisChanged();
    });
    connect(&session, &Session::leaving, this, [this] { moveTo(std::nullopt); });
    connect(&session, &Session::settingsApplied, this, [this] {
        if (m_moment && !m_askedWith.choosesAlike(m_session.settingsForHistory()))
            load();
    });
}

void Viewpoint::openOnHistory()
{
    connect(&m_standIn.emplace(m_session), &StandIn::changed, this, &Viewpoint::analysisChanged);
}

AnalysisPtr Viewpoint::standInFor(Portion portion) const
{
    return m_standIn && !m_moment ? m_standIn->analysisFor(portion) : nullptr;
}

AnalysisPtr Viewpoint::shown(Portion portion) const
{
    const AnalysisPtr standIn = standInFor(portion);
    return standIn ? standIn : analysis();
}

void Viewpoint::moveTo(std::optional<Timestamp> moment)
{
    if (std::exchange(m_moment, moment) == moment)
        return;
    m_past.reset();
    m_problem.clear();
    m_loading.reset();
    if (moment)
        load();
    emit moved();
}

void Viewpoint::load()
{
    const KnownContext *known = m_session.directory().find(m_session.label().name);
    if (!known) {
        m_problem = tr("Choose a context first.");
        return;
    }
    m_askedWith = m_session.settingsForHistory();
    m_loading = std::make_unique<QObject>();
    runInBackground(
        waitingPool(), m_loading.get(),
        std::bind_front(momentOf, m_session.workspace(), *known, now(), m_askedWith, m_session.now()),
        [this](const Result<AnalysisPtr> &moment) {
            m_past = moment.value_or(nullptr);
            m_problem = moment ? QString() : moment.error().message;
            emit analysisChanged();
        });
}

bool Viewpoint::isLiveJob(const Uid &job) const
{
    const AnalysisPtr live = shown(Portion::Everything);
    return live && !live->isPast &&
           std::ranges::any_of(live->jobs.rows, [&job](const JobRow &one) { return one.record->uid == job; });
}

template <typename Answer>
QFuture<Answer> Viewpoint::askHistory(const Uid &job,
                                      std::function<Answer(const std::optional<PastJob> &)> answer) const
{
    const KnownContext *known = m_session.directory().find(m_session.label().name);
    if (!known)
        return {};
    return QtConcurrent::run(waitingPool(), [workspace = m_session.workspace(), context = *known, job,
                                             answer = std::move(answer)] {
        const std::vector<PastJob> found =
            pastJobsOf(workspace, context, {job}).value_or(std::vector<PastJob>());
        return answer(found.empty() ? std::nullopt : std::optional(found.front()));
    });
}

QFuture<JobDetail> Viewpoint::describeJob(const Uid &job)
{
    if (isLiveJob(job))
        return m_session.describeJob(job);
    return askHistory<JobDetail>(
        job, [shown = shown(Portion::Everything), job](const std::optional<PastJob> &past) {
            return past ? (shown && shown->isPast ? past->asAt(shown->at) : *past).toDetail()
                        : detailFromRow(shown, job);
        });
}

QFuture<FailureLog> Viewpoint::readFailureLog(const Uid &job)
{
    if (isLiveJob(job))
        return m_session.readFailureLog(job);
    return askHistory<FailureLog>(job, [at = now()](const std::optional<PastJob> &past) {
        // History has the log of the last attempt only.
        if (!past || !past->failure || past->failure->time() > at)
            return FailureLog{.tail = fail(tr("History does not have the log of that attempt."))};
        return past->toFailureLog();
    });
}

QFuture<std::vector<Remedy>> Viewpoint::findRemedies(const Uid &job)
{
    return m_moment || standInFor(Portion::Everything) ? readyFuture(std::vector<Remedy>())
                                                       : m_session.findRemedies(job);
}

QFuture<NodeDetail> Viewpoint::describeNode(const QString &node)
{
    const AnalysisPtr past = m_moment ? m_past : standInFor(Portion::Nodes);
    if (!m_moment && !past)
        return m_session.describeNode(node);
    const KnownContext *known = m_session.directory().find(m_session.label().name);
    if (!known || !past)
        return {};
    return QtConcurrent::run(
        waitingPool(), [context = *known, past, node] { return pastDetailOfNode(context, *past, node); });
}

QFuture<DeletedJobs> Viewpoint::findDeletedJobs(const DeletedJobsQuery &query) const
{
    const KnownContext *known = m_session.directory().find(m_session.label().name);
    if (!known || m_moment || !m_session.analysis() || standInFor(Portion::Everything))
        return {};
    return QtConcurrent::run(waitingPool(), [workspace = m_session.workspace(), context = *known,
                                             present = m_session.analysis(),
                                             query](QPromise<DeletedJobs> &answer) {
        // Stop as soon as the future is cancelled, since each key that is typed into the filter starts a new
        // query.
        DeletedJobsQuery untilCancelled = query;
        untilCancelled.isCancelled = [&answer] { return answer.isCanceled(); };
        answer.addResult(deletedJobsOf(workspace, context, *present, untilCancelled));
    });
}

} // namespace batchscope
