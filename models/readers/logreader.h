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

    /// `patterns` must outlive the reader.
    LogReader(const ReadEnvironment &environment, Snapshot &snapshot, const LogPatterns &patterns);

    /// Sets the runs whose logs are read in the background, in place of the previous list.
    void want(const SharedRows<FailedRun> &runs);
    /// Reads a log that the operator asked for, ahead of the background logs. `done` never runs before this
    /// returns.
    void ask(const FailedRun &run, OnTail done);
    /// Drops the requests from `ask` that have not been sent yet. Their callbacks never run.
    void dropAsked() { m_asked.clear(); }
    /// The end of the run's log, from a small cache in memory. Empty if the log is not cached.
    std::optional<QString> tailOf(const FailedRun &run) const;

    void pause(const Error &reason, std::optional<Timestamp> lastContact) override;
    void resume() override;
    Source source() const override;

private:
    struct Reading {
        FailedRun run;
        OnTail done; ///< Null for a log that is read in the background.
        QByteArray bytes;
        qsizetype received = 0;
        std::unique_ptr<ApiCall> call;
    };

    void stepSoon();
    void step();
    std::optional<Reading> takeNext();
    /// The cached log, or an error if the run's node does not answer. Empty if a request is needed.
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
