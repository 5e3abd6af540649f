#pragma once

#include "models/analysis/analysis.h"

namespace batchscope {

/// What `doctor` found, and the text that it prints.
struct Checkup {
    const Analysis &analysis;
    std::vector<Source> checks; ///< The server, the keychain, and the analysis' sources.
    QStringList mistakes;       ///< The mistakes in the operator's own files.

    /// Whether there is no job, pod or node to show, even if the server accepts us.
    bool readsNothing() const;
    /// Returns a verdict in one line, then what to mend, then a table of the sources.
    QString render() const;
};

} // namespace batchscope
