#pragma once

#include "models/support/result.h"

namespace batchscope {

/// PromQL's label matchers, such as `cluster="prod",env!="test"`.

bool isLabelName(const QString &text);

/// A matcher for a label that has one of these values.
QString matcherOf(const QString &label, const QStringList &values);

/// Checks what the operator wrote, with or without braces, and gives the bare matchers.
Result<QString> parseMatchers(const QString &text);

/// The expression with these matchers added to every selector in it. One that is no valid PromQL stays
/// invalid, and the server says why.
QString narrowedBy(const QString &expression, const QString &matchers);

} // namespace batchscope
