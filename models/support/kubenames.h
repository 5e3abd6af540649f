#pragma once

#include "models/support/result.h"

#include <QStringList>

/// Checks names that the operator has typed against the rules of Kubernetes.
namespace batchscope {

/// Splits names at commas and spaces, and refuses what cannot be a namespace.
Result<QStringList> parseNamespaces(const QString &text);

/// Refuses text that cannot be the key of a label, such as "team=vision". An empty key is accepted, and means
/// no label.
Result<void> checkLabelKey(const QString &key);

} // namespace batchscope
