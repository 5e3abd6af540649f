#pragma once

#include "models/support/result.h"

namespace batchscope {

/// PromQL's label matchers, such as `cluster="prod",env!="test"`.

bool isLabelName(const QString &text);

/// A matcher for a label that has one of these values.
QString matcherOf(const QString &label, const QStringList &values);

/// Checks matchers that the operator wrote, with or without braces, and returns them without braces.
Result<QString> parseMatchers(const QString &text);

/// Returns the expression with these matchers added to every selector in it. An invalid expression stays
/// invalid, so that the server can say what is wrong.
QString narrowedBy(const QString &expression, const QString &matchers);

} // namespace batchscope
