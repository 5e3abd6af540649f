#pragma once

#include "models/session/pastreports.h"
#include "models/session/session.h"
#include "models/session/standin.h"

namespace batchscope {

/// The time at which the window looks at a session's cluster: live, or a moment from history. While that time
/// is in the past, nothing that this class gives is live. The session must outlive this object.
class Viewpoint : public QObject
{
    Q_OBJECT

public:
    explicit Viewpoint(Session &session);

    /// Empty while the view is live.
    const std::optional<Timestamp> &moment() const { return m_moment; }
    void moveTo(std::optional<Timestamp> moment);
    Timestamp now() const { return m_moment.value_or(m_session.now()); }

    /// Null while the analysis loads, and for a moment that cannot be shown.
    const AnalysisPtr &analysis() const { return m_moment ? m_past : m_session.analysis(); }
    /// Makes each context that opens after this call show its last recorded moment first.
    void openOnHistory();
    /// The last recorded moment, while the portion is still loading. Null otherwise.
    AnalysisPtr standInFor(Portion portion) const;
    /// The stand-in if there is one, else `analysis`.
    AnalysisPtr shown(Portion portion) const;
    /// Why the moment cannot be shown.
    const QString &problem() const { return m_problem; }

    /// These answer from history for a moment, and for a job that has been deleted.
    QFuture<JobDetail> describeJob(const Uid &job);
    QFuture<FailureLog> readFailureLog(const Uid &job);
    QFuture<std::vector<Remedy>> findRemedies(const Uid &job);
    QFuture<NodeDetail> describeNode(const QString &node);
    /// The future is cancelled unless the view is live.
    QFuture<DeletedJobs> findDeletedJobs(const DeletedJobsQuery &query) const;

signals:
    /// The viewpoint has moved, so all that was shown is of another time.
    void moved();
    void analysisChanged();

private:
    void load();

    bool isLiveJob(const Uid &job) const;
    /// Looks the job up in history, in the background. `answer` gets an empty optional if history lacks the
    /// job.
    template <typename Answer>
    QFuture<Answer> askHistory(const Uid &job,
                               std::function<Answer(const std::optional<PastJob> &)> answer) const;

    Session &m_session;
    std::optional<Timestamp> m_moment;
    AnalysisPtr m_past;
    std::optional<StandIn> m_standIn;
    AnalysisSettings m_askedWith;
    QString m_problem;
    std::unique_ptr<QObject> m_loading; ///< Replacing it drops an outdated answer.
};

} // namespace batchscope
