#pragma once

#include "models/api/pacing.h"
#include "models/simulation/changedcluster.h"
#include "models/simulation/forecasting.h"

#include <QDeadlineTimer>
#include <QObject>
#include <QThreadPool>
#include <QTimer>

namespace batchscope {

/// Keeps a snapshot's forecasts fresh. It works on a copy and on a thread of its own, and rests in step with
/// how long that takes.
class Forecaster : public QObject
{
    Q_OBJECT

public:
    /// Gives a copy of the snapshot that another thread may read.
    using CopyInput = std::function<WhatIfInput()>;
    /// It is called on another thread.
    using Recollect = std::function<Recollection(Timestamp)>;

    Forecaster(Snapshot &snapshot, CurrentJobs jobs, CopyInput copyInput, const Pacing &pacing);
    /// Stops the round that is under way, and waits for it.
    ~Forecaster() override;

    void setPast(Recollect recollect);
    /// The next round reads history again.
    void rereadPast() { m_experienceIsFresh = {}; }
    void setUnseen(bool isUnseen);
    /// The snapshot has changed, and all its objects have loaded.
    void refreshSoon();
    /// For a command that reads a cluster once. It waits for the round, and does other work meanwhile.
    void refreshNow(const std::function<void()> &meanwhile);

signals:
    void refreshed();

private:
    struct Round {
        std::shared_ptr<const Forecasts> forecasts; ///< Null where there are none.
        Duration processorTime{};
    };

    bool canForecast() const;
    // Each of these two gives work that has all it needs, for any thread.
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
