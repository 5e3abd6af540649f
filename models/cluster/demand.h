#pragma once

#include "models/cluster/devicewishes.h"
#include "models/cluster/placement.h"
#include "models/cluster/resourcelist.h"

#include <memory>

namespace batchscope {

/// Equal pods.
struct PodSet {
    qint64 count = 0;
    ResourceList requests;                      ///< Of each pod.
    std::shared_ptr<const Placement> placement; ///< Never null.
    QString name;                               ///< Such as "worker". It may be empty.
    std::shared_ptr<const DeviceWishes> wishes; ///< Null for pods that ask for devices only by resources.
};

/// All the pods that a job needs. Empty if that is not known.
using Demand = std::vector<PodSet>;

/// What a job asks for. Each part is empty where it is not known.
struct JobSize {
    std::optional<qint64> gpus;
    std::optional<ResourceList> requests; ///< Over all of its pods.
    Demand demand;                        ///< It is dropped once the job has ended, unless it has wishes.

    static JobSize of(Demand demand);
};

qint64 podCountOf(const Demand &demand);
bool hasWishes(const Demand &demand);

} // namespace batchscope
