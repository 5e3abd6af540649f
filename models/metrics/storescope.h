#pragma once

#include "models/metrics/sightings.h"

namespace batchscope {

/// Works out which series of a store are of our cluster. docs/history.md has the rules.

/// The labels by which stores usually tell clusters apart.
const QStringList &clusterLabels();

struct StoreScope {
    enum class Verdict {
        Found,
        Several, ///< The store holds several clusters, and we cannot tell which is ours.
        Foreign, ///< The nodes in the store are another cluster's.
    };

    Verdict verdict = Verdict::Found;
    QString matchers;    ///< The matchers that pick our cluster's series. Empty if the whole store is ours.
    qsizetype nodes = 0; ///< How many of our nodes the store has a series of.
    /// For the operator, in sentences: what was found, or else what to set.
    QString explanation;
    /// If the series of a later answer differ in one of these labels, they may be of several clusters after
    /// all.
    QStringList watchedLabels;

    bool isFound() const { return verdict == Verdict::Found; }
};

/// Works out the scope from the store's answer to `sightingsExpression`. If the operator gave a `selector`,
/// the answer must be narrowed by it, and that selector is accepted as the scope.
StoreScope scopeOf(const std::vector<MetricValue> &answer, const NodeNames &names,
                   const QString &selector = {});

} // namespace batchscope
