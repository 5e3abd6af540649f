#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

/// What `doctor` found, and how it tells it.
struct Checkup {
    const Analysis &analysis;
    std::vector<Source> checks; ///< The server, the keychain, and the analysis' sources.
    QStringList mistakes;       ///< In the operator's own files.

    /// Whether there is no job, pod or node to show, even if the server accepts us.
    bool readsNothing() const;
    /// A verdict in one line, then what to mend, then each source.
    QString render() const;
};

} // namespace batchscope
