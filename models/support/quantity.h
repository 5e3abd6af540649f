#pragma once

#include <QtGlobal>

#include <algorithm>
#include <compare>
#include <optional>
#include <string_view>

namespace batchscope {

/// A Kubernetes quantity, exact to 10⁻⁹ as upstream's is, so that sums round once, as kubectl's do.
class Quantity
{
public:
    constexpr Quantity() = default;

    static std::optional<Quantity> parse(std::string_view text);
    static constexpr Quantity fromUnits(qint64 units) { return Quantity(Nanos(units) * nanosPerUnit); }

    /// Converts a share or a plain number, to the nearest millionth. A value out of range is clamped.
    static Quantity fromDouble(double units);

    /// `units` and `millis` round away from zero, and clamp the result to 64 bits.
    qint64 units() const;
    qint64 millis() const;
    /// These two round away from zero, to a whole unit or to a thousandth, and both return units. They are
    /// not clamped, so they suit sums beyond 64 bits.
    double roundedToUnits() const;
    double roundedToMillis() const;
    double approximately() const { return double(m_nanos) / nanosPerUnit; }

    /// Multiplies by `count`. The product is clamped far beyond any real amount, so that sums of products
    /// cannot overflow.
    Quantity times(qint64 count) const;
    /// How far this quantity is above the threshold. It is zero if it is not above it.
    constexpr Quantity beyond(Quantity threshold) const
    {
        return Quantity(std::max<Nanos>(m_nanos - threshold.m_nanos, 0));
    }
    /// `count` must be above zero.
    constexpr Quantity dividedBy(qint64 count) const { return Quantity(m_nanos / count); }

    /// How many whole times `part` fits into this quantity, clamped to 64 bits and never negative. `part`
    /// must be above zero.
    qint64 timesItHolds(Quantity part) const;

    constexpr Quantity &operator+=(Quantity other)
    {
        m_nanos += other.m_nanos;
        return *this;
    }
    constexpr Quantity &operator-=(Quantity other)
    {
        m_nanos -= other.m_nanos;
        return *this;
    }
    friend constexpr Quantity operator+(Quantity left, Quantity right) { return left += right; }
    friend constexpr Quantity operator-(Quantity left, Quantity right) { return left -= right; }
    constexpr auto operator<=>(const Quantity &) const = default;

private:
    // Nano-units overflow 64 bits at 8.6 GiB.
    using Nanos = __int128_t;
    static constexpr qint64 nanosPerUnit = 1'000'000'000;
    /// About 10,000E. Sixteen million of these can still be added up.
    static constexpr Nanos mostNanos = Nanos(1) << 103;

    constexpr explicit Quantity(Nanos nanos) : m_nanos(nanos) {}
    Nanos inStepsOf(qint64 nanosPerStep) const;

    Nanos m_nanos = 0;
};

} // namespace batchscope
