#pragma once

#include <QString>

namespace batchscope {

/// One line of a detail or a tooltip.
struct Fact {
    QString name;
    QString value;
};

} // namespace batchscope
