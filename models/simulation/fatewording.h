#pragma once

#include "models/simulation/whatifoutcome.h"

namespace batchscope {

/// What becomes of a job, from the most drastic on. `outcomeOf` chooses Ends if that applies, and otherwise
/// the first value that does.
enum class JobOutcome {
    Preempted,
    Readmitted,
    DisplacedUnplaced,
    Displaced,
    Starts,
    StartsInPart,
    Admitted, ///< It is not known whether its pods find nodes.
    AdmittedUnplaced,
    Ends,
    Waits
};

JobOutcome outcomeOf(const JobFate &fate);
/// "Starts", "Is preempted".
QString labelOf(JobOutcome outcome);
/// "Queued, position 3".
QString describeBefore(const JobFate &fate);
QString describeAfter(const JobFate &fate);
/// Sentences on the job's preemptor, its flavors, its nodes, and why it waits.
QString describeDetail(const JobFate &fate);
/// A sentence with the number of each outcome.
QString summarise(const WhatIfOutcome &outcome);

} // namespace batchscope
