#pragma once

#include "models/analysis/contextlabel.h"

namespace batchscope {

/// What a chart's caption says of its data.
struct Scope {
    ContextLabel context;
    QStringList namespaces; ///< Empty for all.
    Timestamp at;           ///< When the data was last known to be true.
    bool isStale = false;
    bool isPast = false;    ///< It is a moment from history.
    bool isStandIn = false; ///< It is the last recorded moment, shown until the live cluster has loaded.

    /// What a card asks about an object of that name. Answers from history must not outlast the moment, so
    /// they have another subject than live ones.
    QString subjectOf(const QString &name) const
    {
        return isPast && !name.isEmpty() ? name + u" then"_s : name;
    }
};

} // namespace batchscope
