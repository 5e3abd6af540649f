#pragma once

#include "widgets/charts/timeline.h"

class QComboBox;

namespace batchscope {

/// Shows and changes the time range. A page puts one beside the charts that follow the range, and nowhere
/// else.
QComboBox *makeRangeBox(Timeline &timeline);

} // namespace batchscope
