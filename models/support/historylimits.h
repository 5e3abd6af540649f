#pragma once

#include <QJsonValue>

#include <chrono>
#include <functional>
#include <optional>

namespace batchscope {

struct HistoryLimits {
    std::chrono::days retention{30};
    qint64 mebibytes = 512;

    bool operator==(const HistoryLimits &) const = default;
};

constexpr HistoryLimits mostHistory{std::chrono::days(3650), 1'000'000};

/// Returns the history limits that apply at the time of the call. Empty if they are in doubt, as after a
/// mistake in the settings. No history may be deleted then.
using ReadHistoryLimits = std::function<std::optional<HistoryLimits>()>;

/// Reads the `history` entry of settings.json. A limit that is left out is the last one remembered, and an
/// invalid limit is the largest.
HistoryLimits readHistoryLimits(const QJsonValue &history);
/// Notes limits that are above the defaults, so that they do not fall if the settings go missing.
void rememberHistoryLimits(const HistoryLimits &limits);

} // namespace batchscope
