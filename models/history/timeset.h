#pragma once

#include "models/support/series.h"

namespace batchscope {

/// Some stretches of time, such as those that were recorded.
class TimeSet
{
public:
    TimeSet() = default;
    /// The spans may overlap, and come in any order. A gap no longer than `bridged` is filled.
    explicit TimeSet(std::vector<TimeRange> spans, Duration bridged = 0s);

    /// The spans in order. No two of them overlap.
    const std::vector<TimeRange> &spans() const { return m_spans; }
    Duration lengthWithin(TimeRange range) const;
    bool contains(std::optional<Timestamp> time) const;
    /// Whether the set contains any instant of `range`, including its end.
    bool meets(TimeRange range) const;

    TimeSet shifted(Duration by) const;
    TimeSet intersected(const TimeSet &other) const;
    TimeSet without(const TimeSet &other) const;

private:
    std::vector<TimeRange>::const_iterator firstEndingAfter(Timestamp time) const;

    std::vector<TimeRange> m_spans;
};

} // namespace batchscope
