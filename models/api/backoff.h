#pragma once

#include "models/support/clock.h"
#include "models/support/result.h"

#include <QRandomGenerator>

namespace batchscope {

/// Gives delays that double after each failure. They have jitter, so that many clients do not retry at once.
class Backoff
{
public:
    Backoff(Duration first, Duration longest) : m_first(first), m_longest(longest) {}

    Duration after(const Error &error)
    {
        constexpr int mostDoublings = 16;
        const Duration wait = std::min(m_first * (1 << std::min(m_failures++, mostDoublings)), m_longest);
        const Duration jitter(QRandomGenerator::global()->bounded(qint64(wait.count()) / 2 + 1));
        return std::max<Duration>(wait / 2, error.retryAfter) + jitter;
    }

    int failures() const { return m_failures; }
    void reset() { m_failures = 0; }

    /// Whether a read that failed with this error should be tried again before the failure is reported.
    bool isStillTrying(const Error &error) const
    {
        constexpr int triesWhenThrottled = 6;
        constexpr int triesWhenUnavailable = 3;
        if (error.kind == ErrorKind::Throttled)
            return m_failures < triesWhenThrottled;
        const bool mayPass = error.kind == ErrorKind::Unavailable || error.kind == ErrorKind::Expired;
        return mayPass && m_failures < triesWhenUnavailable;
    }

private:
    Duration m_first;
    Duration m_longest;
    int m_failures = 0;
};

} // namespace batchscope
