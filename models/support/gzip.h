#pragma once

#include "models/support/result.h"

namespace batchscope {

bool isGzip(const QByteArray &bytes);

/// Refuses data that unpacks to more than `maxBytes`, as soon as it gets there.
Result<QByteArray> gunzip(const QByteArray &bytes, qsizetype maxBytes);

} // namespace batchscope
