#pragma once

#include "models/api/pacing.h"
#include "models/simulation/changedcluster.h"
#include "models/simulation/forecasting.h"

#include <QDeadlineTimer>
#include <QObject>
#include <QThreadPool>
#include <QTimer>

namespace batchscope {

/// Keeps a snapshot's forecasts fresh. Each round works on a copy of the snapshot, on a thread of its own.
/// The longer a round takes, the longer the rest before the next.
class Forecaster : public QObject
{
    Q_OBJECT

public:
    /// Gives a copy of the snapshot that another thread may read.
    using CopyInput = std::function<WhatIfInput()>;
    /// Reads past runs and forecasts from history. It may be called on another thread.
    using Recollect = std::function<Recollection(Timestamp)>;

    Forecaster(Snapshot &snapshot, CurrentJobs jobs, CopyInput copyInput, const Pacing &pacing);
    /// Stops the round that is under way, and waits for it.
    ~Forecaster() override;

    void setPast(Recollect recollect);
    /// Makes the next round read history again.
    void rereadPast() { m_experienceIsFresh = {}; }
    void setUnseen(bool isUnseen);
    /// Schedules a round for the end of the present rest. Call it when the snapshot has changed, and all its
    /// objects have loaded.
    void refreshSoon();
    /// Runs one round and waits for it, for a command that reads a cluster once. `meanwhile` runs on the
    /// calling thread during the round. It is not called if there is nothing to forecast.
    void refreshNow(const std::function<void()> &meanwhile);

signals:
    void refreshed();

private:
    struct Round {
        std::shared_ptr<const Forecasts> forecasts; ///< Null if the round forecast nothing.
        Duration processorTime{};
    };

    bool canForecast() const;
    // Each of the next two functions returns a task that owns all of its data, and so can run on any thread.
    std::function<std::shared_ptr<const Experience>()> prepareRecollection();
    std::function<Round()> prepareRound(bool takesEveryCore);
    void start();
    void playRound();
    void adopt(const Round &round);

    Snapshot &m_snapshot;
    CurrentJobs m_jobs;
    CopyInput m_copyInput;
    Pacing m_pacing;
    Recollect m_recollect;
    std::shared_ptr<const Experience> m_experience = std::make_shared<const Experience>();
    QDeadlineTimer m_experienceIsFresh;
    QDeadlineTimer m_rest;
    QTimer m_timer;
    bool m_isUnseen = false;
    bool m_isWorking = false;
    bool m_isWanted = false;
    std::stop_source m_stop;
    QThreadPool m_thread;
};

} // namespace batchscope
