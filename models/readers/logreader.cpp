#include "models/readers/logreader.h"

#include "models/readers/logrequest.h"
#include "models/support/format.h"
#include "models/support/limits.h"
#include "models/support/logtext.h"

namespace batchscope {

namespace {

QByteArray tailKeyOf(const FailedRun &run)
{
    return run.containerKey() + ' ' +
           QByteArray::number(run.finished.value_or(Timestamp()).time_since_epoch().count());
}

/// Whether the log that arrived is still that of `run`. If the container has restarted meanwhile, the kubelet
/// has answered with another run's log.
bool isStillThatRun(const FailedRun &run, const Snapshot &snapshot)
{
    const std::shared_ptr<const PodRecord> pod = snapshot.pods.records().value(run.pod);
    return !pod ||
           (pod->trouble && std::ranges::any_of(pod->trouble->containers, [&](const ContainerTrouble &one) {
                return one.name == run.source.container && one.finished == run.finished &&
                       (run.source.isPrevious || !one.runsAgainSince);
            }));
}

} // namespace

LogReader::LogReader(const ReadEnvironment &environment, Snapshot &snapshot, const LogPatterns &patterns)
    : m_environment(environment), m_snapshot(snapshot), m_patterns(patterns), m_tails(8 * limits::mebibyte)
{
    m_next.setSingleShot(true);
    m_next.setTimerType(Qt::PreciseTimer);
    m_next.callOnTimeout(this, &LogReader::step);
}

void LogReader::want(const SharedRows<FailedRun> &runs)
{
    m_wanted.assign(runs.begin(), runs.end());
    const PodTotals &pods = m_snapshot.pods.totals();
    // Deleted pods are remembered for a while, and their notes with them.
    if (QHash<QByteArray, LogNotes::Note> &notes = m_snapshot.logs.byContainer;
        notes.size() > 2 * (pods.troubled.size() + std::ssize(pods.departed))) {
        QSet<Uid> departed;
        for (const auto &pod : pods.departed)
            departed.insert(pod->uid);
        notes.removeIf([&](const auto &entry) {
            return !m_snapshot.pods.records().contains(entry.value().pod) &&
                   !departed.contains(entry.value().pod);
        });
    }
    stepSoon();
}

void LogReader::ask(const FailedRun &run, OnTail done)
{
    m_asked.push_back({run, std::move(done)});
    m_next.start(0);
}

std::optional<QString> LogReader::tailOf(const FailedRun &run) const
{
    const QByteArray *tail = m_tails.object(tailKeyOf(run));
    return tail ? std::optional(QString::fromUtf8(*tail)) : std::nullopt;
}

void LogReader::pause(const Error & /*reason*/, std::optional<Timestamp> /*lastContact*/)
{
    m_isPaused = true;
}

void LogReader::resume()
{
    m_isPaused = false;
    stepSoon();
}

void LogReader::stepSoon()
{
    if (!m_next.isActive() && (!m_asked.empty() || (!m_wanted.empty() && !m_isPaused)))
        m_next.start(int(m_earliestRequest.remainingTime()));
}

std::optional<Result<QString>> LogReader::knownAnswerFor(const FailedRun &run) const
{
    if (std::optional<QString> tail = tailOf(run))
        return *tail;
    // The API server would wait in vain for that kubelet.
    const NodeRecord *node = m_snapshot.nodes.totals().byName.value(run.node);
    const auto isSilent = [](const NodeCondition &one) {
        return one.type == u"Ready" && one.status == u"Unknown";
    };
    if (node && std::ranges::any_of(node->conditions, isSilent))
        return fail(ErrorKind::Unreachable, tr("Its node does not answer."));
    return std::nullopt;
}

std::optional<LogReader::Reading> LogReader::takeNext()
{
    if (!m_asked.empty()) {
        Reading asked = std::move(m_asked.front());
        m_asked.pop_front();
        return asked;
    }
    // Slow kubelets must leave room for what the operator asks for.
    constexpr size_t mostInFlight = 3;
    while (!m_wanted.empty() && !m_isPaused && m_inFlight.size() < mostInFlight) {
        const FailedRun run = m_wanted.front();
        m_wanted.pop_front();
        const auto isUnderWay = [&](const Reading &one) { return one.run.source == run.source; };
        if (!m_snapshot.logs.wasTried(run, m_environment.clock()) &&
            std::ranges::none_of(m_inFlight, isUnderWay))
            return Reading{run};
    }
    return std::nullopt;
}

void LogReader::step()
{
    while (m_earliestRequest.hasExpired() || (!m_asked.empty() && knownAnswerFor(m_asked.front().run))) {
        std::optional<Reading> next = takeNext();
        if (!next)
            return;
        const std::optional<Result<QString>> known = knownAnswerFor(next->run);
        if (!known) {
            send(*std::move(next));
            continue;
        }
        if (!m_snapshot.logs.find(next->run, m_environment.clock()))
            note(next->run, *known);
        if (next->done)
            next->done(*known);
    }
    stepSoon();
}

void LogReader::send(Reading reading)
{
    m_earliestRequest.setRemainingTime(m_environment.pacing.betweenLogs, Qt::PreciseTimer);
    const auto own = m_inFlight.insert(m_inFlight.end(), std::move(reading));
    const auto onData = [own](std::string_view bytes) -> Result<void> {
        // A progress bar makes a line of megabytes, and the lines before it must not be pushed out at once.
        constexpr qsizetype kept = 2 * limits::mebibyte;
        if (own->bytes.append(bytes.data(), qsizetype(bytes.size())).size() > 2 * kept)
            own->bytes = own->bytes.last(kept);
        own->received += qsizetype(bytes.size());
        if (own->received > limits::logBytesRead)
            return fail(tr("Its last %1 lines are longer than the limit of %2.")
                            .arg(formatCount(limits::logTailLines), formatBytes(limits::logBytesRead)));
        return {};
    };
    const auto onDone = [this, own](const Result<ApiResponse> &response) {
        const FailedRun run = own->run;
        const OnTail done = own->done;
        const std::optional<Error> problem =
            response ? lossToldIn(own->bytes) : explainLogError(response.error(), run.source.namespaceName);
        Result<QString> tail =
            problem ? fail(*problem) : Result<QString>(endOfLog(plainLog(own->bytes), limits::logTailBytes));
        m_inFlight.erase(own);
        if (isStillThatRun(run, m_snapshot))
            note(run, tail);
        else
            tail = fail(ErrorKind::Unavailable, tr("The container has just started again."));
        stepSoon();
        if (done)
            done(tail);
    };
    own->call =
        m_environment.client.send(logRequest(own->run.source, limits::logTailLines, false), {onDone, onData});
}

void LogReader::note(const FailedRun &run, const Result<QString> &tail)
{
    const Timestamp now = m_environment.clock();
    LogNotes &logs = m_snapshot.logs;
    LogNotes::Note note{run.pod, run.finished, tail.has_value()};
    m_lastOutcome = tail.transform([](const QString &) {});
    if (tail) {
        logs.forbiddenUntil.remove(run.source.namespaceName);
        if (const std::optional<LogClue> clue = m_patterns.find(*tail))
            note.clue = std::make_shared<const LogClue>(*clue);
        note.lastLine = plainLine(lastLinesOf(*tail, 1).value(0), limits::quotedCharacters);
        const QByteArray bytes = tail->toUtf8();
        m_tails.insert(tailKeyOf(run), new QByteArray(bytes), bytes.size() + 100);
    } else if (tail.error().mayPass() || tail.error().kind == ErrorKind::LoginRequired) {
        // The longer ago it failed, the less likely it is that its log will come back.
        note.retryAt = now + std::max<Duration>(now - run.finished.value_or(now), 1min);
    }

    const LogNotes::Note *before = logs.find(run, now);
    if (!tail && tail.error().kind == ErrorKind::Forbidden)
        logs.forbiddenUntil.insert(run.source.namespaceName, now + 10 * m_environment.pacing.forbiddenRetry);
    else if (tail || !before || !before->isRead)
        logs.byContainer.insert(run.containerKey(), note);
    emit changed();
}

Source LogReader::source() const
{
    const SourceDescription description{.name = sources::logs,
                                        .purpose = tr("Why a job failed, where only its log tells"),
                                        .permission = tr("get pods/log (optional-logs-role.yaml)"),
                                        .optional = true};
    QStringList refused;
    for (const auto &[name, until] : m_snapshot.logs.forbiddenUntil.asKeyValueRange()) {
        if (until > m_environment.clock())
            refused.append(name);
    }
    refused.sort();
    if (!refused.isEmpty())
        return describeSource(description,
                              {.error = Error{ErrorKind::Forbidden,
                                              tr("Logs may not be read in %1.").arg(shortList(refused))}});
    // One kubelet that does not answer is no failure of the source.
    const QString detail =
        !m_lastOutcome ? tr("Not asked for, since no job needs them.")
        : *m_lastOutcome
            ? tr("Read only for a job that has failed.")
            : tr("The last log that was asked for could not be read. %1").arg(m_lastOutcome->error().message);
    return {
        .name = description.name, .purpose = description.purpose, .state = SourceState::Ok, .detail = detail};
}

} // namespace batchscope
