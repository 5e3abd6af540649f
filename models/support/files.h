#pragma once

#include "models/support/result.h"

namespace batchscope {

/// Reads a file, pipe or device, and refuses one that holds more than `maxBytes`.
Result<QByteArray> readFile(const QString &path, qsizetype maxBytes);

/// Replaces the file in one step, so that a failure leaves what was there.
Result<void> replaceFile(const QString &path, const QByteArray &content);

} // namespace batchscope
