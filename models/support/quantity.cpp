#include "models/support/quantity.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

namespace batchscope {
namespace {

struct Scale {
    int powerOfTen = 0;
    int powerOf1024 = 0;
};

std::optional<Scale> parseSuffix(std::string_view suffix)
{
    if (suffix.empty())
        return Scale{};
    if (suffix.size() == 1) {
        constexpr std::string_view letters = "numkMGTPE";
        constexpr std::array powers{-9, -6, -3, 3, 6, 9, 12, 15, 18};
        const size_t index = letters.find(suffix[0]);
        return index == std::string_view::npos ? std::nullopt : std::optional(Scale{powers.at(index)});
    }
    if (const size_t index = std::string_view("KMGTPE").find(suffix[0]);
        index != std::string_view::npos && suffix.substr(1) == "i")
        return Scale{.powerOf1024 = int(index) + 1};

    if (suffix[0] != 'e' && suffix[0] != 'E')
        return std::nullopt;
    suffix.remove_prefix(suffix[1] == '+' && !suffix.substr(2).starts_with('-') ? 2 : 1);
    qint16 exponent = 0;
    const auto [end, error] = std::from_chars(suffix.data(), suffix.data() + suffix.size(), exponent);
    if (error != std::errc() || end != suffix.data() + suffix.size())
        return std::nullopt;
    return Scale{exponent};
}

std::string_view takeDigits(std::string_view &text)
{
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
}

// Works on decimal digits, so that a fraction of any length stays exact until the final rounding.
void multiplyBy1024(std::string &digits)
{
    int carry = 0;
    for (size_t i = digits.size(); i-- > 0;) {
        carry += (digits[i] - '0') * 1024;
        digits[i] = char('0' + carry % 10);
        carry /= 10;
    }
    if (carry > 0)
        digits.insert(0, std::to_string(carry));
}

qint64 saturated(__int128_t number)
{
    constexpr __int128_t largest = std::numeric_limits<qint64>::max();
    return qint64(std::clamp(number, -largest, largest));
}

} // namespace

std::optional<Quantity> Quantity::parse(std::string_view text)
{
    constexpr size_t longest = 256;
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    if (text.size() > longest)
        return std::nullopt;

    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+'))
        text.remove_prefix(1);
    std::string digits(takeDigits(text));
    std::string_view fraction;
    if (text.starts_with('.')) {
        text.remove_prefix(1);
        fraction = takeDigits(text);
    }
    digits += fraction;
    const std::optional<Scale> scale = parseSuffix(text);
    if (digits.empty() || !scale)
        return std::nullopt;
    for (int i = 0; i < scale->powerOf1024; ++i)
        multiplyBy1024(digits);

    const Nanos largest =
        scale->powerOf1024 > 0 ? Nanos(std::numeric_limits<qint64>::max()) * nanosPerUnit : mostNanos;
    const int length = int(digits.size());
    const int wholeNanoDigits = length - int(fraction.size()) + scale->powerOfTen + 9;
    Nanos nanos = 0;
    for (int i = 0; i < wholeNanoDigits && nanos <= largest; ++i)
        nanos = nanos * 10 + (i < length ? digits[size_t(i)] - '0' : 0);
    if (digits.find_first_not_of('0', size_t(std::max(wholeNanoDigits, 0))) != std::string::npos)
        ++nanos;

    // Kubernetes caps only values with a binary suffix. A decimal value that is too large for us is unknown.
    if (nanos > largest && scale->powerOf1024 == 0)
        return std::nullopt;
    nanos = std::min(nanos, largest);
    return Quantity(negative ? -nanos : nanos);
}

Quantity Quantity::fromDouble(double units)
{
    constexpr qint64 stepsPerUnit = 1'000'000;
    constexpr double most = 1e18;
    const double steps = std::isnan(units) ? 0 : std::round(std::clamp(units, -most, most) * stepsPerUnit);
    return Quantity(Nanos(steps) * (nanosPerUnit / stepsPerUnit));
}

qint64 Quantity::units() const
{
    return saturated(inStepsOf(nanosPerUnit));
}

qint64 Quantity::millis() const
{
    return saturated(inStepsOf(nanosPerUnit / 1000));
}

double Quantity::roundedToUnits() const
{
    return double(inStepsOf(nanosPerUnit));
}

double Quantity::roundedToMillis() const
{
    return double(inStepsOf(nanosPerUnit / 1000)) / 1000;
}

Quantity Quantity::times(qint64 count) const
{
    Nanos product = 0;
    if (__builtin_mul_overflow(m_nanos, Nanos(count), &product))
        product = (m_nanos < 0) == (count < 0) ? mostNanos : -mostNanos;
    return Quantity(std::clamp(product, -mostNanos, mostNanos));
}

Quantity::Nanos Quantity::inStepsOf(qint64 nanosPerStep) const
{
    const Nanos rounding = m_nanos < 0 ? 1 - nanosPerStep : nanosPerStep - 1;
    return (m_nanos + rounding) / nanosPerStep;
}

qint64 Quantity::timesItHolds(Quantity part) const
{
    return qint64(std::clamp<Nanos>(m_nanos / part.m_nanos, 0, std::numeric_limits<qint64>::max()));
}

} // namespace batchscope
