#pragma once

#include <QtNumeric>

#include <optional>

namespace batchscope {

/// Adds `amount` to `sum`. The sum becomes empty if either is empty, or if it overflows 64 bits.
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

/// Adds `sign` to the key's count, and removes the key if its count becomes zero.
template <typename Counts, typename Key>
void addCount(Counts &counts, const Key &key, int sign)
{
    counts[key] += sign;
    if (counts[key] == 0)
        counts.erase(counts.find(key));
}

} // namespace batchscope
