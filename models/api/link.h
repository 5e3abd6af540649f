#pragma once

#include "models/api/linkstatus.h"
#include "models/api/watcher.h"

namespace batchscope {

/// Finds out whether the server is there and accepts us, with one small request at a time.
/// A frozen server or a dropped network raises no error on an open watch, so only asking tells.
class Link : public QObject
{
    Q_OBJECT

public:
    explicit Link(const ReadEnvironment &environment);

    const LinkStatus &status() const { return m_status; }
    /// Marks the link as lost and reconnects if a clock has jumped since the last call, as after sleep. Call
    /// it before trusting that the watches are alive.
    void noticeSleep();

signals:
    void cameUp();
    void wentDown(const batchscope::Error &reason);
    void statusChanged();

private:
    void probe();
    void probeSoon();
    void finishProbe(const Result<ApiResponse> &response);
    void goDown(const Error &reason);

    const ReadEnvironment &m_environment;
    LinkStatus m_status;
    Backoff m_backoff;
    Timestamp m_lastTick;
    Timestamp m_lastLocalTick;
    QTimer m_tick;
    QTimer m_nextProbe;
    std::unique_ptr<ApiCall> m_call;
};

} // namespace batchscope
