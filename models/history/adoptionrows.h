#pragma once

#include "models/support/period.h"

#include <QStringList>

/// What history keeps of the use of Kueue's integrations.
namespace batchscope {

/// How far Kueue is known to have taken a job. A job only ever moves to a later one.
enum class Uptake {
    Unknown,
    Unmanaged,
    Managed,
    Original, ///< MultiKueue hands it to a worker.
    Copy,     ///< It is a worker's copy of another cluster's job.
};

/// Daily totals are kept for this long, whatever `history.days` says.
constexpr std::chrono::days dailyTotalsKept{731};

/// What a cluster enables and has installed, from one moment until the next configuration.
struct RecordedConfiguration {
    struct Kind {
        QString integration;
        QString resource;
        std::optional<bool> installed;
        bool isCounted = false; ///< Its jobs can be read, or it has none.
    };

    Timestamp at;
    std::optional<bool> hasKueue;
    QString version;
    std::optional<QStringList> enabled; ///< Unknown while the configuration cannot be read.
    std::vector<Kind> kinds;
};

/// A time in which jobs were counted.
struct CountedSpan {
    TimeRange span;
    bool isWhole = true; ///< Every namespace and kind was visible.
};

/// What one interval adds, beside its events.
struct AdoptionReading {
    std::optional<CountedSpan> counted;
    std::optional<RecordedConfiguration> configuration;
};

/// Only daily totals are left from before the horizon, so an end before it moves to the nearest midnight UTC.
inline Period inWholeDaysBefore(Timestamp horizon, const Period &period)
{
    const auto moved = [horizon](Timestamp end) { return end < horizon ? floorTo(end + 12h, 24h) : end; };
    // An end that has moved must not pass a later one.
    const Timestamp to = moved(period.range.to);
    const Timestamp from = std::min(moved(period.range.from), to);
    return {{from, to}, {std::min(moved(period.before.from), from), from}};
}

/// What one history file holds of a period and the one before.
struct AdoptionRows {
    /// Jobs that were created from `at` until the next midnight UTC, or the next end of a period. Pieces of
    /// one time add up, and one may be negative.
    struct Piece {
        Timestamp at;
        qint64 jobs = 0;
    };
    struct Created {
        QString resource;
        Uptake uptake = Uptake::Unknown;
        std::vector<Piece> pieces;
    };

    /// An end that is older than the events has moved to the nearest midnight UTC.
    Period period;
    std::vector<Created> created;
    std::vector<CountedSpan> counted; ///< All that the file has, as is the next. The oldest first.
    std::vector<RecordedConfiguration> configurations;
    /// Some namespaces were asked for, and the file has no job of them in either period.
    bool mayLackNamespaces = false;
};

} // namespace batchscope
