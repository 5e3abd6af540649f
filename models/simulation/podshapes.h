#pragma once

#include "models/admission/jobgate.h"
#include "models/nodes/nodespace.h"

#include <deque>

namespace batchscope {

/// Equal pods, as they would be once they were made.
struct PodShape {
    PodSet pod; ///< With the labels and tolerations of its flavors, and with its claims looked up.
    Footprint footprint;
    bool isCounted = true; ///< As NodeSpace::countsAllOf.
};

/// Works out each kind of pod once. It belongs to one NodeSpace, and is copied with it.
class PodShapes
{
public:
    using Flavors = QVarLengthArray<const FlavorRecord *, 2>;

    /// `flavors` is null for pods that exist already.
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
    std::vector<std::shared_ptr<const Placement>>
        m_keyPlacements; ///< Keeps the addresses in keys from being used again.
};

} // namespace batchscope
