#pragma once

#include "models/readers/sourcereader.h"

namespace batchscope {

/// A source that cannot be watched: reads it at an interval, and backs off when it fails.
class Poller : public SourceReader
{
    Q_OBJECT

public:
    Poller(const ReadEnvironment &environment, SourceDescription description, Duration interval);

    void pause(const Error &reason, std::optional<Timestamp> lastContact) override;
    void resume() override;
    Source source() const override;

protected:
    /// Starts one reading, which ends in `finishReading`. May return without one, to wait for `readAgain`.
    virtual void read() = 0;
    virtual void cancel() { m_call.reset(); }
    /// Drops the data if this error means that it is no longer valid. Returns whether it dropped the data.
    virtual bool discardAfter(const Error &error) = 0;

    void finishReading(const Result<void> &outcome);
    void readAgain();

    using OnObject = std::function<void(const Result<JsonValue> &, const ApiResponse &)>;
    /// Sends the request and parses its answer as JSON. It cancels an earlier `get` that is still in flight.
    void get(const ApiRequest &request, OnObject onObject);

    const ReadEnvironment &environment() const { return m_environment; }
    const SourceDescription &description() const { return m_description; }

private:
    const ReadEnvironment &m_environment;
    SourceDescription m_description;
    Duration m_interval;
    ReadStatus m_status;
    bool m_running = false;
    Backoff m_backoff;
    QTimer m_next;
    std::unique_ptr<ApiCall> m_call;
};

} // namespace batchscope
