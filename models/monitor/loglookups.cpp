#include "models/monitor/loglookups.h"

#include "models/api/pacedgets.h"
#include "models/failures/attempts.h"
#include "models/failures/failurewording.h"
#include "models/readers/logrequest.h"
#include "models/readers/manifest.h"
#include "models/support/limits.h"

namespace batchscope {

using namespace Qt::StringLiterals;

LogLookups::LogLookups(const ReadEnvironment &environment, const Snapshot &snapshot, CurrentJobs jobs,
                       LogReader &reader)
    : m_environment(environment), m_snapshot(snapshot), m_jobs(std::move(jobs)), m_reader(reader)
{
    m_patience.setSingleShot(true);
    m_patience.callOnTimeout([this] { inquire(); });
    m_feedCheck.callOnTimeout([this] {
        // Also stop if nobody else holds the feed. A caller that gave up before it received the feed cannot
        // close it.
        if (m_feed->isClosed() || m_feed.use_count() == 1)
            endStream({});
    });
}

LogLookups::~LogLookups()
{
    endStream(fail(tr("Its context was closed.")));
}

void LogLookups::readFailure(const Uid &job, const std::optional<PastJob> &past, const Done<FailureLog> &done)
{
    m_reader.dropAsked();
    m_question = std::make_shared<Question>(Question{job, past, done});
    m_patience.start(15s);
    inquire();
}

void LogLookups::inquire()
{
    Question &question = *m_question;
    const JobIndex &jobs = m_jobs();
    const Job *job = jobs.ownerOf(question.job);
    const Attempt attempt =
        (job ? FailureFinder(m_snapshot, jobs, m_environment.clock()).lastOf(*job) : std::nullopt)
            .value_or(Attempt());

    const auto wasAsked = [&](const FailedRun &run) { return question.tails.contains(run.containerKey()); };
    std::vector<FailedRun> toRead = attempt.wantedLogs;
    std::erase_if(toRead, wasAsked);
    if (toRead.empty() && attempt.log && !wasAsked(*attempt.log))
        toRead.push_back(*attempt.log);
    if (!toRead.empty() && m_patience.isActive()) {
        question.awaited = toRead.size();
        for (const FailedRun &run : toRead) {
            m_reader.ask(run, [this, weak = std::weak_ptr(m_question),
                               key = run.containerKey()](const Result<QString> &tail) {
                if (const std::shared_ptr<Question> asked = weak.lock()) {
                    asked->tails.insert(key, tail);
                    if (--asked->awaited == 0)
                        inquire();
                }
            });
        }
        return;
    }

    FailureLog answer{job || !question.past ? attempt.failure : question.past->failure};
    if (attempt.log) {
        answer.tail = question.tails.value(attempt.log->containerKey(),
                                           fail(tr("Its kubelet did not answer in time.")));
        answer.source = attempt.log->source;
    } else if (answer.failure) {
        answer.tail = job && !job->knowsPods
                          ? fail(ErrorKind::Forbidden, tr("The job's pods cannot be read."))
                          : fail(ErrorKind::NotFound, explainNoLog(*answer.failure));
    }
    const PastJob past = question.past.value_or(PastJob());
    if (!answer.tail && past.logTail && past.failure->isSameAttemptAs(*answer.failure) &&
        past.failure->pod == answer.failure->pod)
        answer.tail = *past.logTail;
    m_patience.stop();
    std::exchange(m_question, {})->done(answer);
}

void LogLookups::listContainers(const LogSource &pod, const Done<Result<std::vector<LoggingContainer>>> &done)
{
    m_containers = m_environment.client.send(
        manifestRequest({{}, u"pods"_s, u"v1"_s}, {.namespaceName = pod.namespaceName, .name = pod.pod}),
        {[name = pod.pod, done](const Result<ApiResponse> &response) {
            JsonParser parser;
            done(parseAnswer(parser, response).and_then([&](const JsonValue &list) {
                return containersIn(list, name);
            }));
        }});
}

std::shared_ptr<LogFeed> LogLookups::stream(const LogSource &source, bool follows)
{
    endStream(fail(tr("Another log was opened.")));
    m_feed = std::make_shared<LogFeed>();
    const auto onData = [this, isFirst = true](std::string_view bytes) mutable -> Result<void> {
        if (const std::optional<Error> loss =
                std::exchange(isFirst, false) ? lossToldIn(bytes) : std::nullopt)
            return fail(*loss);
        m_feed->append(bytes);
        return {};
    };
    const auto onDone = [this, source](const Result<ApiResponse> &response) {
        endStream(response ? Result<void>() : fail(explainLogError(response.error(), source.namespaceName)));
    };
    m_stream =
        m_environment.client.send(logRequest(source, limits::logLinesShown, follows), {onDone, onData});
    m_feedCheck.start(250ms);
    return m_feed;
}

void LogLookups::endStream(const Result<void> &outcome)
{
    m_feedCheck.stop();
    m_stream.reset();
    if (m_feed)
        std::exchange(m_feed, {})->finish(outcome);
}

} // namespace batchscope
