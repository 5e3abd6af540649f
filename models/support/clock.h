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

/// Wall-clock time. Tests pass one that they move by hand.
using Clock = std::function<Timestamp()>;

Timestamp systemNow();

Timestamp toTimestamp(const QDateTime &time);
QDateTime toDateTime(Timestamp time);

std::optional<Timestamp> parseRfc3339(std::string_view text);
QString toRfc3339(Timestamp time);
/// From seconds since 1970, several times as fast.
std::string toRfc3339Bytes(qint64 seconds);

/// A span such as "30s", "1.5h", "1m30s" or "7d".
std::optional<Duration> parseDuration(const QString &text);

} // namespace batchscope
