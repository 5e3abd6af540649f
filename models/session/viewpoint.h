#pragma once

#include "models/session/pastreports.h"
#include "models/session/session.h"
#include "models/session/standin.h"

namespace batchscope {

/// The time at which the window looks at a session's cluster: live, or a moment from history. While it is in
/// the past, nothing that it gives is live. The session must outlive it.
class Viewpoint : public QObject
{
    Q_OBJECT

public:
    explicit Viewpoint(Session &session);

    /// Nothing while it is live.
    const std::optional<Timestamp> &moment() const { return m_moment; }
    void moveTo(std::optional<Timestamp> moment);
    Timestamp now() const { return m_moment.value_or(m_session.now()); }

    /// Null while it loads, and for a moment that cannot be shown.
    const AnalysisPtr &analysis() const { return m_moment ? m_past : m_session.analysis(); }
    /// From now on, a context that opens shows its last recorded moment first.
    void openOnHistory();
    /// That moment, while the portion is still loading. Null otherwise.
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
    /// Cancelled unless it is live.
    QFuture<DeletedJobs> findDeletedJobs(const DeletedJobsQuery &query) const;

signals:
    /// All that was shown is of another time.
    void moved();
    void analysisChanged();

private:
    void load();

    bool isLiveJob(const Uid &job) const;
    /// `answer` gets the job, or nothing if history lacks it.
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
