#pragma once

#include "models/support/series.h"

#include <QHash>

namespace batchscope {

/// Tells which of a cluster's nodes a series of a store is about.
struct NodeNames {
    /// By each node's name and addresses, and by the name of the exporter's pod on it.
    QHash<QString, QString> byAlias;
    qsizetype count = 0;
    bool isComplete = true; ///< False under a role that cannot list nodes.

    /// The labels that may name the node, the most telling first.
    static const QStringList &labels();
    /// Empty if it is none of ours.
    QString nodeIn(const Labels &series) const;
};

} // namespace batchscope
