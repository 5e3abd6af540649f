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

    /// The key under which a detail card keeps its answer about the named object. The key differs in the
    /// past, so that an answer from history is never shown as a live one.
    QString subjectOf(const QString &name) const
    {
        return isPast && !name.isEmpty() ? name + u" then"_s : name;
    }
};

} // namespace batchscope
