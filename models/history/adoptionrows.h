#pragma once

#include "models/support/period.h"

#include <QStringList>

/// What history keeps of the use of Kueue's integrations.
namespace batchscope {

/// How far Kueue is known to have taken a job. A job's uptake only ever changes to a later value of this
/// enum.
enum class Uptake {
    Unknown,
    Unmanaged,
    Managed,
    Original, ///< MultiKueue hands the job to a worker cluster.
    Copy,     ///< The job is a worker's copy of another cluster's job.
};

/// Daily totals are kept for this long, whatever `history.days` says.
constexpr std::chrono::days dailyTotalsKept{731};

/// What a cluster enables and has installed, from one moment until the next configuration.
struct RecordedConfiguration {
    struct Kind {
        QString integration;
        QString resource;
        std::optional<bool> installed;
        bool isCounted = false; ///< The jobs of this kind can be read, or there can be none.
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

/// What one recording interval adds to the adoption tables, apart from its events.
struct AdoptionReading {
    std::optional<CountedSpan> counted;
    std::optional<RecordedConfiguration> configuration;
};

/// Returns the period with each boundary that lies before `horizon` moved to the nearest midnight UTC. Events
/// before the horizon have been deleted, so only daily totals are left of that time.
inline Period inWholeDaysBefore(Timestamp horizon, const Period &period)
{
    const auto moved = [horizon](Timestamp end) { return end < horizon ? floorTo(end + 12h, 24h) : end; };
    // A boundary that has moved must not pass a later boundary.
    const Timestamp to = moved(period.range.to);
    const Timestamp from = std::min(moved(period.range.from), to);
    return {{from, to}, {std::min(moved(period.before.from), from), from}};
}

/// What one history file holds of a period and the one before.
struct AdoptionRows {
    /// The jobs that were created from `at` until the next midnight UTC, or until the next boundary of a
    /// period. Pieces with the same `at` add up, and a piece may be negative.
    struct Piece {
        Timestamp at;
        qint64 jobs = 0;
    };
    struct Created {
        QString resource;
        Uptake uptake = Uptake::Unknown;
        std::vector<Piece> pieces;
    };

    /// The period that was asked for, as `inWholeDaysBefore` has adjusted it.
    Period period;
    std::vector<Created> created;
    std::vector<CountedSpan> counted; ///< All of the file's spans, whatever the period. The oldest first.
    /// All of the file's configurations, whatever the period. The oldest first.
    std::vector<RecordedConfiguration> configurations;
    /// Some namespaces were asked for, and the file has no job of them in either period.
    bool mayLackNamespaces = false;
};

} // namespace batchscope
