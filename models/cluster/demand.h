#pragma once

#include "models/cluster/devicewishes.h"
#include "models/cluster/placement.h"
#include "models/cluster/resourcelist.h"

#include <memory>

namespace batchscope {

/// A number of identical pods.
struct PodSet {
    qint64 count = 0;
    ResourceList requests;                      ///< What each pod requests.
    std::shared_ptr<const Placement> placement; ///< Never null.
    QString name;                               ///< Such as "worker". It may be empty.
    std::shared_ptr<const DeviceWishes> wishes; ///< Null for pods that ask for devices only by resources.
};

/// All the pods that a job needs. Empty if they are not known.
using Demand = std::vector<PodSet>;

/// What a job asks for. Each part is empty where it is not known.
struct JobSize {
    std::optional<qint64> gpus;
    std::optional<ResourceList> requests; ///< The sum over all of the job's pods.
    Demand demand;                        ///< Cleared once the job has ended, unless a pod set has `wishes`.

    static JobSize of(Demand demand);
};

qint64 podCountOf(const Demand &demand);
bool hasWishes(const Demand &demand);

} // namespace batchscope
