#pragma once

#include "tests/fixtures/controlplane.h"

namespace batchscope::test {

struct ReportTimes {
    double reportSeconds = 0;   ///< The median.
    double downloadSeconds = 0; ///< Likewise.
    double megabytes = 0;       ///< The most that a report took.
};

/// Runs `report -o json` and a bare download of the lists at these paths in turn, and prints what they took.
/// One run can take half as long again as the next, so a steady median needs many.
ReportTimes reportBesideDownload(const ControlPlane &cluster, const QStringList &lists, int runs);

} // namespace batchscope::test
