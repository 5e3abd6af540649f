#pragma once

#include "models/schedulers/schedulerplugin.h"

namespace batchscope::kueue {

const SchedulerPlugin &scheduler();

} // namespace batchscope::kueue
