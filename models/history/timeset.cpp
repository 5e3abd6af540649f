#include "models/history/timeset.h"

#include <algorithm>

namespace batchscope {

TimeSet::TimeSet(std::vector<TimeRange> spans, Duration bridged)
{
    std::ranges::sort(spans, {}, &TimeRange::from);
    for (const TimeRange &span : spans) {
        if (!m_spans.empty() && span.from <= m_spans.back().to + bridged)
            m_spans.back().to = std::max(m_spans.back().to, span.to);
        else if (span.to > span.from)
            m_spans.push_back(span);
    }
}

std::vector<TimeRange>::const_iterator TimeSet::firstEndingAfter(Timestamp time) const
{
    return std::ranges::upper_bound(m_spans, time, {}, &TimeRange::to);
}

Duration TimeSet::lengthWithin(TimeRange range) const
{
    Duration length = 0s;
    for (auto span = firstEndingAfter(range.from); span != m_spans.end() && span->from < range.to; ++span)
        length += std::max(std::min(span->to, range.to) - std::max(span->from, range.from), Duration(0));
    return length;
}

bool TimeSet::contains(std::optional<Timestamp> time) const
{
    return time && meets({*time, *time});
}

bool TimeSet::meets(TimeRange range) const
{
    const auto span = firstEndingAfter(range.from);
    return span != m_spans.end() && span->from <= range.to;
}

TimeSet TimeSet::shifted(Duration by) const
{
    TimeSet moved = *this;
    for (TimeRange &span : moved.m_spans)
        span = {span.from + by, span.to + by};
    return moved;
}

TimeSet TimeSet::without(const TimeSet &other) const
{
    std::vector<TimeRange> between{{Timestamp::min(), Timestamp::max()}};
    for (const TimeRange &span : other.m_spans) {
        between.back().to = span.from;
        between.push_back({span.to, Timestamp::max()});
    }
    return intersected(TimeSet(between));
}

TimeSet TimeSet::intersected(const TimeSet &other) const
{
    TimeSet both;
    for (const TimeRange &own : m_spans) {
        for (auto span = other.firstEndingAfter(own.from); span != other.m_spans.end() && span->from < own.to;
             ++span)
            both.m_spans.push_back({std::max(own.from, span->from), std::min(own.to, span->to)});
    }
    return both;
}

} // namespace batchscope
