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

/// What a moment is shown for. A stand-in is shown while the cluster loads, so the operator's snoozes apply
/// to it, and a source that had not answered yet is not shown as unavailable.
enum class MomentUse { Past, StandIn };

/// The cluster as it was. It has no forecasts, no operators' counters and no readings of single GPUs, since
/// those are not recorded. Throws if a part is damaged.
Analysis analysisOf(const RecordedMoment &moment, const ContextLabel &context,
                    const AnalysisSettings &settings, MomentUse use = MomentUse::Past);

/// Returns the catalogue's framework for `resource`, and adds one if there is none. If `name` is empty, an
/// added framework is named after the resource.
const Framework &recordedFramework(Catalogue &catalogue, const QString &resource, const QString &name = {});

} // namespace batchscope
