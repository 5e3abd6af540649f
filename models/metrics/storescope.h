#pragma once

#include "models/metrics/sightings.h"

namespace batchscope {

/// Works out which series of a store are of our cluster. docs/history.md has the rules.

/// The labels by which stores usually tell clusters apart.
const QStringList &clusterLabels();

struct StoreScope {
    enum class Verdict {
        Found,
        Several, ///< It holds several clusters, and it cannot be told which is ours.
        Foreign, ///< The nodes that it has are another cluster's.
    };

    Verdict verdict = Verdict::Found;
    QString matchers;    ///< They pick our cluster. Empty where the whole store is ours.
    qsizetype nodes = 0; ///< How many of our nodes the store has a series of.
    /// For the operator, in sentences: what was found, or else what to set.
    QString explanation;
    /// An answer whose series differ in one of these may be of several clusters after all.
    QStringList watchedLabels;

    bool isFound() const { return verdict == Verdict::Found; }
};

/// `answer` is to `sightingsExpression`. If the operator's `selector` has narrowed it, it is taken as it is.
StoreScope scopeOf(const std::vector<MetricValue> &answer, const NodeNames &names,
                   const QString &selector = {});

} // namespace batchscope
