#pragma once

#include "models/analysis/jobdetail.h"
#include "models/history/pastjob.h"
#include "models/jobs/jobindex.h"
#include "models/readers/logreader.h"
#include "models/support/logfeed.h"

namespace batchscope {

/// Reads the logs that the operator asks for. A new request cancels the previous request of the same kind.
class LogLookups
{
public:
    template <typename Answer>
    using Done = std::function<void(const Answer &)>;

    LogLookups(const ReadEnvironment &environment, const Snapshot &snapshot, CurrentJobs jobs,
               LogReader &reader);
    ~LogLookups();
    Q_DISABLE_COPY_MOVE(LogLookups)

    /// Reads the logs that could tell why the job failed. `past` has what history kept, for when the pod is
    /// gone.
    void readFailure(const Uid &job, const std::optional<PastJob> &past, const Done<FailureLog> &done);
    void listContainers(const LogSource &pod, const Done<Result<std::vector<LoggingContainer>>> &done);
    /// Starts reading a log into the feed that it returns. Reading stops at the end of the log, when the feed
    /// is closed or dropped, or when another log is opened.
    std::shared_ptr<LogFeed> stream(const LogSource &source, bool follows);

private:
    struct Question {
        Uid job;
        std::optional<PastJob> past;
        Done<FailureLog> done;
        QHash<QByteArray, Result<QString>> tails; ///< By container.
        size_t awaited = 0;
    };

    void inquire();
    void endStream(const Result<void> &outcome);

    const ReadEnvironment &m_environment;
    const Snapshot &m_snapshot;
    CurrentJobs m_jobs;
    LogReader &m_reader;
    std::shared_ptr<Question> m_question;
    QTimer m_patience; ///< Limits the wait for logs, so that a kubelet which hangs does not block the answer.
    std::unique_ptr<ApiCall> m_containers;
    std::shared_ptr<LogFeed> m_feed;
    std::unique_ptr<ApiCall> m_stream;
    QTimer m_feedCheck;
};

} // namespace batchscope
