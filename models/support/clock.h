#pragma once

#include <QDateTime>

#include <chrono>
#include <functional>
#include <optional>
#include <string_view>

namespace batchscope {

using namespace std::chrono_literals;

using Duration = std::chrono::milliseconds;
using Timestamp = std::chrono::sys_time<Duration>;

/// Returns the wall-clock time. Tests pass a clock that they advance themselves.
using Clock = std::function<Timestamp()>;

Timestamp systemNow();

Timestamp toTimestamp(const QDateTime &time);
QDateTime toDateTime(Timestamp time);

std::optional<Timestamp> parseRfc3339(std::string_view text);
QString toRfc3339(Timestamp time);
/// Formats seconds since 1970 as `toRfc3339` does, without the cost of making a QString.
std::string toRfc3339Bytes(qint64 seconds);

/// Parses a span such as "30s", "1.5h", "1m30s" or "7d". Empty if the text is invalid or exceeds 100 years.
std::optional<Duration> parseDuration(const QString &text);

} // namespace batchscope
