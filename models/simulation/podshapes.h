#pragma once

#include "models/admission/jobgate.h"
#include "models/nodes/nodespace.h"

#include <deque>

namespace batchscope {

/// One kind of pod, as it would be once it was created.
struct PodShape {
    PodSet pod; ///< With the labels and tolerations of its flavors, and with its claims looked up.
    Footprint footprint;
    bool isCounted = true; ///< Whether everything that the pod asks for can be counted on nodes.
};

/// A cache that works out each kind of pod once. Its shapes are valid for one NodeSpace and the copies of
/// that space.
class PodShapes
{
public:
    using Flavors = QVarLengthArray<const FlavorRecord *, 2>;

    /// Finds or adds the shape of the pods, and returns its index. `flavors` has the flavors that will add
    /// their labels and tolerations to new pods. It is null for pods that exist already.
    int indexOf(const PodSet &pods, const Flavors *flavors, const QString &namespaceName,
                const NodeSpace &space);
    const PodShape &operator[](int index) const { return m_shapes[size_t(index)]; }

private:
    struct Key {
        ResourceList requests;
        const Placement *placement = nullptr;
        std::optional<Flavors> flavors;
        QString wishes;

        bool operator==(const Key &) const = default;
        friend size_t qHash(const Key &key, size_t seed = 0)
        {
            return qHashMulti(seed, key.requests, key.placement, key.flavors.value_or(Flavors()), key.wishes);
        }
    };

    std::deque<PodShape> m_shapes;
    QHash<Key, int> m_known;
    /// Keeps the placements in `m_known`'s keys alive, so that no other placement gets the same address.
    std::vector<std::shared_ptr<const Placement>> m_keyPlacements;
};

} // namespace batchscope
