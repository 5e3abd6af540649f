#pragma once

#include "models/devices/holdings.h"
#include "models/jobs/families.h"

#include <unordered_map>

namespace batchscope {

/// Counts what jobs hold through claims, as replicas and slices, or as fractions, rather than as whole
/// devices of a plugin. It is valid while the snapshot is unchanged.
class JobHoldings
{
public:
    /// The corrections to add to a job's sum of requests for whole devices.
    struct Extra {
        std::optional<double> cards = 0; ///< Negative where a unit is less than a card.
        std::optional<qint64> gpus = 0;
        qint64 gpusOfOthers = 0; ///< See `Job::gpusOfOthers`.
        int podsWithoutGpus = 0; ///< Pods that have claims, but only for devices other than GPUs.
        std::vector<const PodRecord *> sharers; ///< The job's resident pods that have `shares`.
    };

    JobHoldings(const Snapshot &snapshot, const std::vector<Family *> &families);

    const Extra &of(const Family &family) const;

private:
    void addPod(const PodRecord &pod, const Family &family);
    void countDevices(const PodRecord &pod, const Family &family, Extra &extra);
    void addGrant(const Grant &grant, bool mayBeShared, const Family &family, Extra &extra);

    const Snapshot &m_snapshot;
    std::unordered_map<const Family *, Extra> m_byJob;
    /// The jobs that hold each shareable device, by the device's pool and name.
    QHash<std::pair<QString, QString>, QList<const Family *>> m_holders;
};

} // namespace batchscope
