#pragma once

#include "models/schedulers/schedulerplugin.h"

namespace batchscope::kai {

const SchedulerPlugin &scheduler();

} // namespace batchscope::kai
