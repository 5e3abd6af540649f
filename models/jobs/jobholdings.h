#pragma once

#include "models/devices/holdings.h"
#include "models/jobs/families.h"

#include <unordered_map>

namespace batchscope {

/// What jobs hold in other ways than as whole devices of a plugin: through claims, as replicas and slices, or
/// as fractions. It lasts as long as the snapshot is unchanged.
class JobHoldings
{
public:
    /// What a job's pods hold beyond what their requests for whole devices say.
    struct Extra {
        std::optional<double> cards = 0; ///< Negative where a unit is less than a card.
        std::optional<qint64> gpus = 0;
        qint64 gpusOfOthers = 0;                ///< As in Job.
        int podsWithoutGpus = 0;                ///< They have claims, but only for other devices.
        std::vector<const PodRecord *> sharers; ///< Its resident pods that have `shares`.
    };

    JobHoldings(const Snapshot &snapshot, const std::vector<Family *> &families);

    const Extra &of(const Family &family) const;

private:
    void addPod(const PodRecord &pod, const Family &family);
    void countDevices(const PodRecord &pod, const Family &family, Extra &extra);
    void addGrant(const Grant &grant, bool mayBeShared, const Family &family, Extra &extra);

    const Snapshot &m_snapshot;
    std::unordered_map<const Family *, Extra> m_byJob;
    /// The jobs that hold each device which several may hold. A device is its pool and its name.
    QHash<std::pair<QString, QString>, QList<const Family *>> m_holders;
};

} // namespace batchscope
