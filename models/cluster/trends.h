#pragma once

#include "models/cluster/records.h"
#include "models/support/clock.h"
#include "models/support/series.h"

#include <QHash>

namespace batchscope {

/// What analysis needs of the recent past.

/// A sample that is older than this is not used as a current reading.
constexpr Duration oldestUsableSample = 5min;

/// One node's last ten minutes.
class LoadWindow
{
public:
    static constexpr Duration length = 10min;

    struct Load {
        double cores = 0;
        double bytes = 0;
    };

    /// Adds a sample, which stands for the time since the previous sample unless that was long ago.
    void addSample(Timestamp at, Load load);
    /// Spans must be added in order of time.
    void addSpan(TimeRange span, Load load);
    /// Empty until nearly all of the ten minutes up to the last sample are known.
    std::optional<Load> mean() const;

private:
    std::vector<std::pair<TimeRange, Load>> m_spans;
};

/// A time in which every reading of every device of one pod was under the idle threshold.
struct IdleStretch {
    TimeRange span; ///< Has zero length after the first sample.
    double gpus = 0;
    /// The stretch may have begun earlier, since no reading covers the time just before it.
    bool mayBeOlder = true;
};

struct Trends {
    QHash<QString, LoadWindow> nodes;
    QHash<Uid, IdleStretch> idlePods;
    QHash<QString, Timestamp>
        gpusJudgedAt; ///< When each node's GPUs were last compared with the idle threshold.
};

} // namespace batchscope
