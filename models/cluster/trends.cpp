#include "models/cluster/trends.h"

#include <cmath>

namespace batchscope {

void LoadWindow::addSample(Timestamp at, Load load)
{
    // metrics-server's slowest stock pace is a sample a minute.
    constexpr Duration longestGap = 150s;
    const Timestamp last = m_spans.empty() ? Timestamp() : m_spans.back().first.to;
    if (at > last)
        addSpan({at - last <= longestGap ? last : at, at}, load);
}

void LoadWindow::addSpan(TimeRange span, Load load)
{
    std::erase_if(m_spans, [&](const auto &old) { return old.first.to <= span.to - length; });
    // Join spans up to a minute long. Otherwise 5,000 nodes would keep 10 MB of samples.
    constexpr Duration longestJoined = 1min;
    if (m_spans.empty() || m_spans.back().first.to != span.from || span.to <= span.from ||
        span.to - m_spans.back().first.from > longestJoined) {
        m_spans.emplace_back(span, load);
        return;
    }
    auto &[joined, mean] = m_spans.back();
    const double weight = toSeconds(span.to - span.from) / toSeconds(span.to - joined.from);
    mean = {std::lerp(mean.cores, load.cores, weight), std::lerp(mean.bytes, load.bytes, weight)};
    joined.to = span.to;
}

std::optional<LoadWindow::Load> LoadWindow::mean() const
{
    constexpr double enough = 0.9;
    Load sum;
    double known = 0;
    for (const auto &[span, load] : m_spans) {
        const double seconds = toSeconds(span.to - std::max(span.from, m_spans.back().first.to - length));
        sum.cores += load.cores * seconds;
        sum.bytes += load.bytes * seconds;
        known += seconds;
    }
    if (known < toSeconds(length) * enough)
        return std::nullopt;
    return Load{sum.cores / known, sum.bytes / known};
}

} // namespace batchscope
