#pragma once

#include "models/support/series.h"

#include <QFuture>
#include <QObject>
#include <QTimer>

namespace batchscope {

/// What all charts over time share: the range, the crosshair, and the way to their data.
class Timeline : public QObject
{
    Q_OBJECT

public:
    using Fetch = std::function<QFuture<SeriesSet>(const SeriesQuery &, TimeRange)>;

    Timeline(Fetch fetch, Clock clock, Duration shortestRefresh);

    Duration length() const { return m_length; }
    /// Makes the range the last `length` up to the present, moving with the clock. Ends any zoom.
    void setLength(Duration length);
    const std::optional<TimeRange> &zoom() const { return m_zoom; }
    void zoomTo(TimeRange range);
    /// Call it when the clock has jumped, as it does to a past moment. Ends any zoom.
    void restart() { setLength(m_length); }

    const std::optional<Timestamp> &cursor() const { return m_cursor; }
    void setCursor(std::optional<Timestamp> time);

    QFuture<SeriesSet> fetch(const SeriesQuery &query) const;

signals:
    void rangeChanged();
    /// What was fetched is out of date.
    void refreshDue();
    void cursorMoved();

private:
    Fetch m_fetch;
    Clock m_clock;
    Duration m_shortestRefresh;
    Duration m_length = 1h;
    std::optional<TimeRange> m_zoom;
    std::optional<Timestamp> m_cursor;
    QTimer m_refresh;
};

} // namespace batchscope
