#pragma once

#include "models/support/clock.h"

namespace batchscope {

/// The API server's time: the Date header of its answers, plus the time that has passed since. This
/// computer's clock may be wrong by a year, and stands in only until the first such header.
class ServerClock
{
public:
    explicit ServerClock(Clock local) : m_local(std::move(local)) {}

    /// Takes the Date header of an answer whose request was sent `roundTrip` ago.
    void noteDate(Timestamp date, Duration roundTrip);

    Timestamp now() const;
    Timestamp localNow() const { return m_local(); }
    /// A time that both clocks have reached, so that neither alone can make anything look old. Empty until
    /// the server has told its time.
    std::optional<Timestamp> surelyReached() const;

private:
    Clock m_local;
    std::optional<Timestamp> m_atBoot; ///< The server's time when this computer started.
};

} // namespace batchscope
