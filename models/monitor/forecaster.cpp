#include "models/monitor/forecaster.h"

#include "models/support/background.h"
#include "models/support/platform/posix.h"

namespace batchscope {

Forecaster::Forecaster(Snapshot &snapshot, CurrentJobs jobs, CopyInput copyInput, const Pacing &pacing)
    : m_snapshot(snapshot), m_jobs(std::move(jobs)), m_copyInput(std::move(copyInput)), m_pacing(pacing)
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
    rereadPast();
}

void Forecaster::setUnseen(bool isUnseen)
{
    // End the long rest when the context comes into view, since it would leave old forecasts on screen.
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

void Forecaster::refreshNow(const std::function<void()> &meanwhile)
{
    if (!hasWaiters(m_snapshot))
        return;
    if (m_experienceIsFresh.hasExpired())
        m_experience = prepareRecollection()();
    if (!canForecast())
        return;
    // Give back the memory that the downloads have freed. The round runs on other threads, which cannot reuse
    // it.
    returnFreeMemory();
    const QFuture<Round> round = QtConcurrent::run(&m_thread, prepareRound(true));
    meanwhile();
    adopt(round.result());
}

bool Forecaster::canForecast() const
{
    return hasWaiters(m_snapshot) && hasBasisForForecasts(m_snapshot, *m_experience, m_snapshot.clock());
}

std::function<std::shared_ptr<const Experience>()> Forecaster::prepareRecollection()
{
    m_experienceIsFresh.setRemainingTime(m_pacing.recollectEvery);
    return [recollect = m_recollect, now = m_snapshot.clock()] {
        return std::make_shared<const Experience>(
            Experience::of(recollect ? recollect(now) : Recollection()));
    };
}

std::function<Forecaster::Round()> Forecaster::prepareRound(bool takesEveryCore)
{
    const auto copy = std::make_shared<WhatIfInput>(m_copyInput());
    const auto jobs =
        std::make_shared<std::unique_ptr<JobIndex>>(std::make_unique<JobIndex>(m_jobs(), copy->snapshot));
    return [copy, jobs, experience = m_experience, work = ForecastWork{m_stop.get_token(), takesEveryCore}] {
        const Duration before = processorTimeOfThread();
        Forecasts made = forecast(**jobs, *experience, copy->snapshot.clock(), work);
        const bool isLarge = copy->snapshot.pods.records().size() > 2000;
        // Free the copies as soon as the round has ended, since they keep alive the records that the live
        // snapshot has dropped.
        jobs->reset();
        copy->snapshot = Snapshot();
        // This thread's heap would otherwise stay as large as the round was.
        if (isLarge)
            returnFreeMemory();
        const bool isEmpty = made.starts.isEmpty() && made.likelyEnds.isEmpty();
        return Round{isEmpty ? nullptr : std::make_shared<const Forecasts>(std::move(made)),
                     processorTimeOfThread() - before};
    };
}

/// History is read first, so that a cluster with no basis for forecasts is never copied.
void Forecaster::start()
{
    if (!m_experienceIsFresh.hasExpired() || !hasWaiters(m_snapshot)) {
        playRound();
        return;
    }
    m_isWorking = true;
    runInBackground(&m_thread, this, prepareRecollection(),
                    [this](const std::shared_ptr<const Experience> &experience) {
                        m_isWorking = false;
                        m_experience = experience;
                        playRound();
                    });
}

void Forecaster::playRound()
{
    m_isWanted = false;
    if (!canForecast()) {
        m_rest.setRemainingTime(m_pacing.forecastEvery);
        if (std::exchange(m_snapshot.forecasts, nullptr))
            emit refreshed();
        return;
    }
    m_isWorking = true;
    const auto work = [round = prepareRound(false)] {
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
    // Where nobody looks, forecasts serve only to keep score.
    const int thrift = m_isUnseen ? 4 : 1;
    const bool hasStarts = round.forecasts && !round.forecasts->starts.isEmpty();
    // Rest long enough that rounds take a hundredth of a core, but no longer than `longer`. Only
    // `Pacing::restPerForecast` can stretch the rest of a very slow round beyond that.
    constexpr int thriftyRest = 100;
    const Duration longer = m_pacing.forecastEvery * 5 / 2;
    const Duration usual = hasStarts || !round.forecasts
                               ? std::clamp(thriftyRest * round.processorTime, m_pacing.forecastEvery, longer)
                               : longer;
    m_rest.setRemainingTime(thrift * std::max(usual, Pacing::restPerForecast * round.processorTime));
}

} // namespace batchscope
