#pragma once

#include "models/cluster/catalogue.h"

#include <deque>

namespace batchscope {

/// The kinds that one file describes, in the format of docs/frameworks.md.
struct FrameworksFile {
    std::deque<Framework> frameworks;
    /// A message, such as "line 5: …", for each rule that is well-formed but can never work. The rest of the
    /// file still applies.
    QStringList slips;
};

/// Parses a file of frameworks, whose indexes continue after those of `known`. A malformed file gives an
/// error that names the line.
Result<FrameworksFile> readFrameworks(const QByteArray &yaml, const Catalogue &known);

} // namespace batchscope
