#include "models/api/serverclock.h"

#include "models/support/platform/posix.h"

#include <algorithm>

namespace batchscope {

void ServerClock::noteDate(Timestamp date, Duration roundTrip)
{
    // The header has whole seconds, and was written at some moment of the round trip.
    const Timestamp latest = date + 1s + roundTrip;
    // Ignore small differences, so that the time does not jitter from one answer to the next.
    constexpr Duration tolerance = 1s;
    if (m_atBoot && now() >= date - tolerance && now() <= latest + tolerance)
        return;
    m_atBoot = std::clamp(m_local(), date, latest) - timeSinceBoot();
}

Timestamp ServerClock::now() const
{
    return m_atBoot ? *m_atBoot + timeSinceBoot() : m_local();
}

std::optional<Timestamp> ServerClock::surelyReached() const
{
    return m_atBoot ? std::optional(std::min(now(), m_local())) : std::nullopt;
}

} // namespace batchscope
