#include "models/readers/chartedpoller.h"

namespace batchscope {

QSet<QString> ChartedPoller::wanted() const
{
    QSet<QString> metrics(m_kept.begin(), m_kept.end());
    for (const auto &[metric, until] : m_chartedUntil.asKeyValueRange()) {
        if (until > environment().clock())
            metrics.insert(metric);
    }
    return metrics;
}

void ChartedPoller::watchForChart(const QString &metric, const std::function<void()> &ready)
{
    const bool isNew = !wanted().contains(metric);
    m_chartedUntil.insert(metric, environment().clock() + 10min);
    if (!isNew || Poller::source().state != SourceState::Ok) {
        ready();
        return;
    }
    readAgain();
    m_waiting.push_back(ready);
}

void ChartedPoller::pause(const Error &reason, std::optional<Timestamp> lastContact)
{
    Poller::pause(reason, lastContact);
    releaseCharts();
}

void ChartedPoller::finish(const Result<void> &outcome)
{
    finishReading(outcome);
    releaseCharts();
}

void ChartedPoller::releaseCharts()
{
    for (const std::function<void()> &ready : std::exchange(m_waiting, {}))
        ready();
}

} // namespace batchscope
