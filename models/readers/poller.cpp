#include "models/readers/poller.h"

#include "models/api/pacedgets.h"

namespace batchscope {

Poller::Poller(const ReadEnvironment &environment, SourceDescription description, Duration interval)
    : m_environment(environment),
      m_description(std::move(description)),
      m_interval(interval),
      m_backoff(environment.pacing.firstRetry, interval)
{
    m_next.setSingleShot(true);
    m_next.callOnTimeout(this, [this] { read(); });
}

void Poller::pause(const Error &reason, std::optional<Timestamp> /*lastContact*/)
{
    m_running = false;
    m_next.stop();
    cancel();
    if (!m_status.error || m_status.error->kind != ErrorKind::NotFound)
        m_status.error = reason;
    emit changed();
}

void Poller::resume()
{
    m_running = true;
    m_backoff.reset();
    if (!m_status.hasData && m_status.error && m_status.error->kind != ErrorKind::NotFound)
        m_status.error.reset();
    readAgain();
}

void Poller::readAgain()
{
    if (!m_running)
        return;
    cancel();
    m_next.start(0);
}

Source Poller::source() const
{
    return describeSource(m_description, m_status);
}

void Poller::get(const ApiRequest &request, OnObject onObject)
{
    m_call = m_environment.client.send(
        request, {[onObject = std::move(onObject)](const Result<ApiResponse> &response) {
            JsonParser parser;
            onObject(parseAnswer(parser, response), response.value_or(ApiResponse()));
        }});
}

void Poller::finishReading(const Result<void> &outcome)
{
    if (outcome) {
        const bool wasWell = m_status.hasData && !m_status.error;
        m_backoff.reset();
        m_status = {true, m_environment.clock()};
        if (m_environment.following == Following::Continuously)
            m_next.start(m_interval);
        if (wasWell)
            emit refreshed();
        else
            emit changed();
        return;
    }

    const Error &error = outcome.error();
    const Duration wait = m_backoff.after(error);
    m_next.start(error.mayPass() || m_status.hasData ? wait : m_interval);
    if (!m_status.error && m_backoff.isStillTrying(error))
        return;
    const bool isNews = m_status.error != error;
    if (discardAfter(error))
        m_status = {};
    m_status.error = error;
    if (isNews)
        emit changed();
}

} // namespace batchscope
