#pragma once

#include "models/readers/poller.h"

namespace batchscope {

/// A poller whose source offers many metrics, of which it reads only those that are kept or being charted.
class ChartedPoller : public Poller
{
public:
    using Poller::Poller;

    /// Sets the metrics to read in every round.
    void setKept(const QStringList &metrics) { m_kept = metrics; }
    /// Reads the metric for the next ten minutes. Calls `ready` after the first try, or at once if there is
    /// nothing to wait for.
    void watchForChart(const QString &metric, const std::function<void()> &ready);
    void pause(const Error &reason, std::optional<Timestamp> lastContact) override;

protected:
    QSet<QString> wanted() const;
    /// Ends a round, and tells the charts that wait for it.
    void finish(const Result<void> &outcome);

private:
    void releaseCharts();

    QStringList m_kept;
    QHash<QString, Timestamp> m_chartedUntil;
    std::vector<std::function<void()>> m_waiting;
};

} // namespace batchscope
