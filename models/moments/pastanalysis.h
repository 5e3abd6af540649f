#pragma once

#include "models/moments/changelog.h"

namespace batchscope {

/// What history has of one moment.
struct RecordedMoment {
    struct Load {
        std::optional<double> cores;
        std::optional<double> bytes;
        std::optional<double> gpuPercent;
    };

    Timestamp at;
    MomentParts parts;
    QHash<QString, Load> loads; ///< By the node's name. Each is a mean over `loadStep`.
    Duration loadStep{0};
};

/// A stand-in is shown while the cluster loads. So the operator's snoozes hold for it, and a source that had
/// not answered yet is no cause for alarm.
enum class MomentUse { Past, StandIn };

/// The cluster as it was. It has no forecasts, no operators' counters and no readings of single GPUs, since
/// those are not recorded. Throws if a part is damaged.
Analysis analysisOf(const RecordedMoment &moment, const ContextLabel &context,
                    const AnalysisSettings &settings, MomentUse use = MomentUse::Past);

/// The catalogue gains the kind if it lacks it. An empty name is made up from the resource.
const Framework &recordedFramework(Catalogue &catalogue, const QString &resource, const QString &name = {});

} // namespace batchscope
