#pragma once

#include <QtNumeric>

#include <optional>

namespace batchscope {

/// The sum becomes unknown with an unknown amount, and when it no longer fits in 64 bits.
inline void addKnown(std::optional<qint64> &sum, std::optional<qint64> amount)
{
    qint64 total = 0;
    const bool isKnown = sum && amount && !qAddOverflow(*sum, *amount, &total);
    sum = isKnown ? std::optional(total) : std::nullopt;
}

inline void addKnown(std::optional<double> &sum, std::optional<double> amount)
{
    sum = sum && amount ? std::optional(*sum + *amount) : std::nullopt;
}

/// A count that reaches zero leaves the map.
template <typename Counts, typename Key>
void addCount(Counts &counts, const Key &key, int sign)
{
    counts[key] += sign;
    if (counts[key] == 0)
        counts.erase(counts.find(key));
}

} // namespace batchscope
