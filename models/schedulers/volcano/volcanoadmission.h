#pragma once

#include "models/admission/scheduler.h"

namespace batchscope::volcano {

/// Whether a PodGroup's queue lets it in, or for one that is in already, lets its next pods be placed.
Decision decide(const Candidate &candidate, const Situation &situation);

std::optional<QStringList> boundsOn(const Candidate &candidate, const Situation &situation);

} // namespace batchscope::volcano
