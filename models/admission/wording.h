#pragma once

#include "models/admission/queuerows.h"

namespace batchscope {

inline QString describe(const Waiting &waiting)
{
    return waiting.message;
}

} // namespace batchscope
