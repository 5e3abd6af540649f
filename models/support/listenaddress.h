#pragma once

#include "models/support/text.h"

namespace batchscope {

struct ListenAddress {
    QString host = u"127.0.0.1"_s;
    quint16 port = 0; ///< 0 to use any free port.
};

} // namespace batchscope
