#pragma once

#include "models/cluster/catalogue.h"

#include <deque>

namespace batchscope {

/// The kinds that one file describes, in the format of docs/frameworks.md.
struct FrameworksFile {
    std::deque<Framework> frameworks;
    /// Rules that are well-formed and can never work, each as "line 5: …". The rest of the file holds.
    QStringList slips;
};

/// The kinds are numbered to follow those of `known`. A malformed file is an error that names its line.
Result<FrameworksFile> readFrameworks(const QByteArray &yaml, const Catalogue &known);

} // namespace batchscope
