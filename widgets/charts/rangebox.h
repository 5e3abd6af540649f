#pragma once

#include "widgets/charts/timeline.h"

class QComboBox;

namespace batchscope {

/// Makes a combo box that shows and changes the time range. A page puts it beside the charts that follow the
/// range, and nowhere else.
QComboBox *makeRangeBox(Timeline &timeline);

} // namespace batchscope
