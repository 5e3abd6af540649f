#pragma once

#include <QString>

namespace batchscope {

enum class AmountUnit {
    Plain,
    Seconds,
    WholeSeconds, ///< Seconds from a source that knows no fractions of a second.
    Bytes,
    Percent,
};

/// The multiple of the base unit in which an amount of this size is read, such as 60 for minutes.
double readingScaleOf(double size, AmountUnit unit);

/// "1.5 min", "2 GiB" or "40%", for an amount in its base unit.
QString formatAmount(double value, AmountUnit unit);

} // namespace batchscope
