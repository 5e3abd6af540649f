#include "models/session/standin.h"

#include "models/session/pastreports.h"

namespace batchscope {

StandIn::StandIn(Session &session) : m_session(session)
{
    connect(&session, &Session::opening, this, [this] {
        m_isWanted = true;
        m_moment.reset();
        load();
    });
    connect(&session, &Session::analysisChanged, this, &StandIn::dropIfOutdated);
    connect(&session, &Session::linkChanged, this, &StandIn::dropIfOutdated);
    connect(&session, &Session::settingsApplied, this, [this] {
        if (m_isWanted && !m_askedWith.choosesAlike(m_session.settingsForHistory()))
            load();
    });
}

AnalysisPtr StandIn::analysisFor(Portion portion) const
{
    const AnalysisPtr &live = m_session.analysis();
    const bool isOfOpenContext = m_moment && m_moment->context.name == m_session.label().name;
    return !isOfOpenContext || isOutdated() || (live && hasLoaded(portion, *live)) ? nullptr : m_moment;
}

bool StandIn::isOutdated() const
{
    // The operator must see why a cluster cannot be read, and not how it once was.
    if (m_session.link().isDown())
        return true;
    const AnalysisPtr &live = m_session.analysis();
    if (!live)
        return false;
    const bool isAnotherCluster = m_moment && !m_moment->clusterId.isEmpty() && !live->clusterId.isEmpty() &&
                                  m_moment->clusterId != live->clusterId;
    return isAnotherCluster || hasLoaded(Portion::Everything, *live);
}

void StandIn::dropIfOutdated()
{
    if (!m_isWanted || !isOutdated())
        return;
    m_isWanted = false;
    if (std::exchange(m_moment, nullptr))
        emit changed();
}

void StandIn::load()
{
    const KnownContext *known = m_session.directory().find(m_session.label().name);
    m_askedWith = m_session.settingsForHistory();
    m_isLoadOutdated = m_isLoading;
    // The demo loads at once, and has no recorded moments.
    if (m_isLoading || !known || m_session.label().isDemo)
        return;
    m_isLoading = true;
    runInBackground(
        waitingPool(), this,
        std::bind_front(lastMomentOf, m_session.workspace(), *known, m_askedWith, m_session.now()),
        [this](const AnalysisPtr &moment) {
            m_isLoading = false;
            if (!m_isWanted)
                return;
            if (m_isLoadOutdated) {
                load();
                return;
            }
            m_moment = moment;
            emit changed();
        });
}

} // namespace batchscope
