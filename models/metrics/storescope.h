#pragma once

#include "models/metrics/metricvalues.h"
#include "models/metrics/nodenames.h"

namespace batchscope {

/// Works out which series of a store are of our cluster, from the series that name nodes.

/// The labels by which stores usually tell clusters apart.
const QStringList &clusterLabels();

/// Asks for the series that `scopeOf` judges by.
QString scopeExpression();

struct StoreScope {
    enum class Verdict {
        Found,
        Several, ///< It holds several clusters, and it cannot be told which is ours.
        Foreign, ///< The nodes that it has are another cluster's.
    };

    Verdict verdict = Verdict::Found;
    QString matchers;    ///< They pick our cluster. Empty where the whole store is ours.
    qsizetype nodes = 0; ///< Of ours, that it has a series of.
    QString problem;     ///< Unless it was found: whole sentences, which say what to set.

    /// Of one that was found, in sentences.
    QString describe(const NodeNames &names) const;
};

/// With a `selector` of the operator's, by which the answer was narrowed, it is taken as it is.
StoreScope scopeOf(const std::vector<MetricValue> &answer, const NodeNames &names,
                   const QString &selector = {});

} // namespace batchscope
