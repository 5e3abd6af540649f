#pragma once

#include "models/schedulers/schedulerplugin.h"

namespace batchscope::volcano {

const SchedulerPlugin &scheduler();

} // namespace batchscope::volcano
