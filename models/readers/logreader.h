#pragma once

#include "models/cluster/listing.h"
#include "models/cluster/snapshot.h"
#include "models/readers/sourcereader.h"

#include <QCache>
#include <QTimer>

#include <deque>
#include <list>

namespace batchscope {

/// Reads the ends of failed containers' logs at a bounded rate, and notes in the snapshot what they show.
class LogReader : public SourceReader
{
    Q_OBJECT

public:
    using OnTail = std::function<void(const Result<QString> &)>;

    /// The patterns must outlive it.
    LogReader(const ReadEnvironment &environment, Snapshot &snapshot, const LogPatterns &patterns);

    /// Replaces those that are read when nobody waits for one.
    void want(const SharedRows<FailedRun> &runs);
    /// For the operator, ahead of the others. `done` never runs before this returns.
    void ask(const FailedRun &run, OnTail done);
    /// Those that were asked for and have not been sent get no answer.
    void dropAsked() { m_asked.clear(); }
    /// Only the latest few are kept, and only in memory.
    std::optional<QString> tailOf(const FailedRun &run) const;

    void pause(const Error &reason, std::optional<Timestamp> lastContact) override;
    void resume() override;
    Source source() const override;

private:
    struct Reading {
        FailedRun run;
        OnTail done; ///< Null for one that nobody waits for.
        QByteArray bytes;
        qsizetype received = 0;
        std::unique_ptr<ApiCall> call;
    };

    void stepSoon();
    void step();
    std::optional<Reading> takeNext();
    /// What can be said without a request.
    std::optional<Result<QString>> knownAnswerFor(const FailedRun &run) const;
    void send(Reading reading);
    void note(const FailedRun &run, const Result<QString> &tail);

    const ReadEnvironment &m_environment;
    Snapshot &m_snapshot;
    const LogPatterns &m_patterns;
    std::deque<Reading> m_asked;
    std::deque<FailedRun> m_wanted;
    std::list<Reading> m_inFlight;
    QCache<QByteArray, QByteArray> m_tails;
    QTimer m_next;
    QDeadlineTimer m_earliestRequest;
    bool m_isPaused = false;
    std::optional<Result<void>> m_lastOutcome;
};

} // namespace batchscope
