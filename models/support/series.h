#pragma once

#include "models/support/clock.h"
#include "models/support/result.h"

#include <QMap>

#include <vector>

/// The types in which time series are asked for and returned, whether our history or a Prometheus stores
/// them.
namespace batchscope {

using Labels = QMap<QString, QString>;

/// How the values of several series at one time become one.
enum class Aggregation { Mean, Maximum, Minimum, Sum, None };

struct SeriesQuery {
    enum class Mode {
        Value,    ///< A gauge's mean.
        Increase, ///< How much a counter rose, or how many observations a histogram had.
        Rate,     ///< The increase per second.
        Quantile, ///< A quantile of a histogram.
    };

    QString metric;
    Mode mode = Mode::Value;
    double quantile = 0.95;
    bool isHistogram = false;
    Labels filter;
    QStringList groupBy;
    QStringList namespaces; ///< Values of job_namespace. Empty for all.
    /// How series are combined in the mode Value. Empty to choose by the metric's name. Increases and rates
    /// are always added up.
    std::optional<Aggregation> aggregation;
    QString expression; ///< PromQL for the context's Prometheus, in place of `metric`.

    bool matches(const Labels &labels) const;
    bool operator==(const SeriesQuery &) const = default;
};

struct TimeRange {
    Timestamp from;
    Timestamp to;

    bool operator==(const TimeRange &) const = default;
};

/// Buckets of equal length that cover a range. They start at multiples of `step`, so they stay in place as
/// the range slides, and the first and the last may reach beyond the range.
struct TimeGrid {
    TimeRange range;
    Timestamp start;
    Duration step = 1min;
    size_t count = 0;

    static TimeGrid covering(TimeRange range, Duration shortestStep);
    Timestamp startOf(size_t bucket) const { return start + step * qint64(bucket); }
    /// How much of a bucket lies within the range.
    double secondsIn(size_t bucket) const;
};

struct Series {
    Labels labels;
    std::vector<double> values; ///< One for each bucket. NaN where nothing is known.
    /// Over the whole range: the sum of increases, the quantile, the highest maximum, the lowest minimum, or
    /// else the mean.
    double overall = 0;
};

struct SeriesSet {
    TimeGrid grid;
    std::vector<Series> series;
    std::vector<double> recordedSeconds; ///< How many seconds of each bucket were recorded.
    bool partial = false;                ///< Some namespaces or kinds were not visible for some of the time.
    QString origin;                      ///< Where the series came from. Empty for our own history.
    std::optional<Error> problem;

    /// The share of the range that was recorded, from 0 to 1.
    double recordedShare() const;
};

Timestamp floorTo(Timestamp time, Duration step);
double toSeconds(Duration duration);

} // namespace batchscope
