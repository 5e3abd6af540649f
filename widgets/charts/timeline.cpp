#include "widgets/charts/timeline.h"

namespace batchscope {

Timeline::Timeline(Fetch fetch, Clock clock, Duration shortestRefresh)
    : m_fetch(std::move(fetch)), m_clock(std::move(clock)), m_shortestRefresh(shortestRefresh)
{
    m_refresh.callOnTimeout(this, &Timeline::refreshDue);
    setLength(m_length);
}

void Timeline::setLength(Duration length)
{
    m_length = length;
    m_zoom.reset();
    // Refresh long ranges less often. A month's chart costs more than an hour's, and changes less.
    m_refresh.start(m_shortestRefresh * std::clamp(qint64(length / 6h), qint64(1), qint64(20)));
    emit rangeChanged();
}

void Timeline::zoomTo(TimeRange range)
{
    constexpr Duration shortest = 2min;
    m_zoom = TimeRange{std::min(range.from, range.to - shortest), range.to};
    emit rangeChanged();
}

void Timeline::setCursor(std::optional<Timestamp> time)
{
    if (std::exchange(m_cursor, time) != time)
        emit cursorMoved();
}

QFuture<SeriesSet> Timeline::fetch(const SeriesQuery &query) const
{
    const Timestamp now = m_clock();
    return m_fetch(query, m_zoom.value_or(TimeRange{now - m_length, now}));
}

} // namespace batchscope
