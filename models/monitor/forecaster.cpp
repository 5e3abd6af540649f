#include "models/monitor/forecaster.h"

#include "models/support/background.h"
#include "models/support/platform/posix.h"

namespace batchscope {

Forecaster::Forecaster(Snapshot &snapshot, CopyInput copyInput, const Pacing &pacing)
    : m_snapshot(snapshot), m_copyInput(std::move(copyInput)), m_pacing(pacing)
{
    m_thread.setMaxThreadCount(1);
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    m_timer.callOnTimeout(this, &Forecaster::start);
}

Forecaster::~Forecaster()
{
    m_stop.request_stop();
    m_thread.waitForDone();
}

void Forecaster::setPast(Recollect recollect)
{
    m_recollect = std::move(recollect);
    m_experienceIsFresh = {};
}

void Forecaster::setUnseen(bool isUnseen)
{
    // The long rest of an unseen context would leave old forecasts on screen.
    if (std::exchange(m_isUnseen, isUnseen) && !isUnseen) {
        m_rest = {};
        if (m_timer.isActive())
            m_timer.start(0);
    }
}

void Forecaster::refreshSoon()
{
    m_isWanted = true;
    if (!m_isWorking && !m_timer.isActive())
        m_timer.start(int(m_rest.remainingTime()));
}

void Forecaster::refreshNow()
{
    if (hasWaiters(m_snapshot))
        adopt(prepareRound()());
}

std::function<Forecaster::Round()> Forecaster::prepareRound()
{
    const bool recollects = m_experienceIsFresh.hasExpired();
    if (recollects)
        m_experienceIsFresh.setRemainingTime(m_pacing.recollectEvery);
    // The copy goes as soon as the round has ended, since the collector pays for each change while it lasts.
    return [copy = std::make_shared<WhatIfInput>(m_copyInput()), experience = m_experience,
            recollect = recollects ? m_recollect : Recollect(), stop = m_stop.get_token()]() mutable {
        const Duration before = processorTimeOfThread();
        const std::shared_ptr<WhatIfInput> input = std::move(copy);
        const Timestamp now = input->snapshot.clock();
        Round round{.experience = experience};
        if (recollect || !experience)
            round.experience = std::make_shared<const Experience>(
                Experience::of(recollect ? recollect(now) : Recollection()));
        if (hasBasisForForecasts(input->snapshot, *round.experience, now))
            round.forecasts =
                std::make_shared<const Forecasts>(forecast(input->snapshot, *round.experience, now, stop));
        if (round.forecasts && round.forecasts->starts.isEmpty() && round.forecasts->likelyEnds.isEmpty())
            round.forecasts.reset();
        input->snapshot = Snapshot();
        round.processorTime = processorTimeOfThread() - before;
        return round;
    };
}

void Forecaster::start()
{
    m_isWanted = false;
    const bool isKnownToLackBasis = m_experience && !m_experienceIsFresh.hasExpired() &&
                                    !hasBasisForForecasts(m_snapshot, *m_experience, m_snapshot.clock());
    if (isKnownToLackBasis || !hasWaiters(m_snapshot)) {
        m_rest.setRemainingTime(m_pacing.forecastEvery);
        if (std::exchange(m_snapshot.forecasts, nullptr))
            emit refreshed();
        return;
    }
    m_isWorking = true;
    const auto work = [round = prepareRound()] {
        yieldToOtherThreads();
        return round();
    };
    runInBackground(&m_thread, this, work, [this](const Round &round) {
        m_isWorking = false;
        const bool isNews = round.forecasts || m_snapshot.forecasts;
        adopt(round);
        if (isNews)
            emit refreshed();
        if (m_isWanted)
            refreshSoon();
    });
}

void Forecaster::adopt(const Round &round)
{
    m_snapshot.forecasts = round.forecasts;
    m_experience = round.experience;
    // Where nobody looks, forecasts serve only to keep score.
    const int thrift = m_isUnseen ? 4 : 1;
    const bool hasStarts = round.forecasts && !round.forecasts->starts.isEmpty();
    m_rest.setRemainingTime(thrift *
                            std::max((hasStarts || !round.forecasts ? 1 : 2) * m_pacing.forecastEvery,
                                     Pacing::restPerForecast * round.processorTime));
}

} // namespace batchscope
