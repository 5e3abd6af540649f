#pragma once

#include "models/support/series.h"

#include <QHash>

namespace batchscope {

/// Tells which of a cluster's nodes a series of a store is about.
struct NodeNames {
    /// Maps each node's name, its addresses and the names of the exporters' pods on it to the node's name.
    QHash<QString, QString> byAlias;
    qsizetype count = 0;
    bool isComplete = true; ///< False under a role that cannot list nodes.

    /// The labels that may name the node, the most telling first.
    static const QStringList &labels();
    /// The node that the series is about. Empty if the series names none of our nodes.
    QString nodeIn(const Labels &series) const;
};

} // namespace batchscope
