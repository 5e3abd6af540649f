#include "models/api/link.h"

namespace batchscope {

Link::Link(const ReadEnvironment &environment)
    : m_environment(environment),
      m_backoff(environment.pacing.firstRetry, environment.pacing.probeEvery),
      m_lastTick(environment.clock()),
      m_lastLocalTick(environment.client.serverClock().localNow())
{
    m_nextProbe.setSingleShot(true);
    m_nextProbe.callOnTimeout(this, &Link::probe);
    m_nextProbe.start(0);
    m_tick.callOnTimeout(this, &Link::noticeSleep);
    m_tick.start(environment.pacing.probeEvery);

    connect(&environment.client, &ApiClient::troubleSeen, this, &Link::probeSoon);
    connect(&environment.client, &ApiClient::pluginSpoke, this, [this](const QString &text) {
        m_status.message = tr("Waiting for the exec plugin. %1").arg(text);
        emit statusChanged();
    });
}

void Link::probe()
{
    const Duration timeout = m_environment.pacing.probeTimeout;
    m_call = m_environment.client.send({.path = u"/version"_s,
                                        .kind = RequestKind::Probe,
                                        .answerWithin = timeout,
                                        .longestSilence = timeout},
                                       {std::bind_front(&Link::finishProbe, this)});
}

void Link::probeSoon()
{
    const Duration soon = m_environment.pacing.firstRetry / 2;
    if (m_status.state == LinkState::Live && m_nextProbe.remainingTimeAsDuration() > soon)
        m_nextProbe.start(soon);
}

void Link::finishProbe(const Result<ApiResponse> &response)
{
    // Refusing this one path, or asking us to slow down, is still an answer.
    const bool answered = response || response.error().kind == ErrorKind::Forbidden ||
                          response.error().kind == ErrorKind::NotFound ||
                          response.error().kind == ErrorKind::Throttled;
    if (!answered) {
        m_nextProbe.start(m_backoff.after(response.error()));
        if (m_status.isDown() || !m_backoff.isStillTrying(response.error()))
            goDown(response.error());
        return;
    }

    if (JsonParser parser; response)
        m_status.serverVersion =
            parser.parse(viewOf(response->body)).value_or(JsonValue())["gitVersion"].string();
    m_backoff.reset();
    m_nextProbe.start(
        std::max<Duration>(m_environment.pacing.probeEvery, response ? 0s : response.error().retryAfter));
    m_status.lastContact = m_environment.clock();
    m_status.serverAhead = *m_status.lastContact - m_environment.client.serverClock().localNow();
    m_status.message.clear();
    if (m_status.state != LinkState::Live) {
        // Every watch starts anew from here, so an earlier leap of a clock no longer matters.
        noticeSleep();
        m_status.state = LinkState::Live;
        emit cameUp();
    }
    emit statusChanged();
}

void Link::noticeSleep()
{
    // Compare both clocks, since timers stand still while the machine sleeps. A resumed virtual machine may
    // see the jump only in the server's clock.
    const Timestamp before = std::exchange(m_lastTick, m_environment.clock());
    const Timestamp localBefore =
        std::exchange(m_lastLocalTick, m_environment.client.serverClock().localNow());
    const Duration passed = std::max(m_lastTick - before, m_lastLocalTick - localBefore);
    if (passed < m_environment.pacing.probeEvery + 10s || m_status.state != LinkState::Live)
        return;
    // A probe may have passed since waking, on a new connection, while every watch is dead.
    m_status.lastContact = std::min(m_status.lastContact.value_or(before), before);
    m_call.reset();
    goDown({ErrorKind::Unreachable, tr("This computer was asleep, or a clock was set. Reconnecting.")});
    m_nextProbe.start(0);
}

void Link::goDown(const Error &reason)
{
    m_status.state = linkFailedWith(reason).state;
    m_status.message = reason.message;
    m_environment.client.dropConnections();
    emit wentDown(reason);
    emit statusChanged();
}

} // namespace batchscope
