#pragma once

#include "models/analysis/contextlabel.h"
#include "models/support/clock.h"

#include <QJsonObject>

#include <cmath>

namespace batchscope {

/// In JSON output, what is unknown or empty is null.

template <typename T>
QJsonValue orNull(const std::optional<T> &value)
{
    return value ? QJsonValue(*value) : QJsonValue();
}

inline QJsonValue orNull(const QString &text)
{
    return text.isEmpty() ? QJsonValue() : QJsonValue(text);
}

inline QJsonValue orNull(const std::optional<Timestamp> &time)
{
    return time ? QJsonValue(toRfc3339(*time)) : QJsonValue();
}

/// An entry of `clusters`, in the commands that read history.
inline QJsonObject recordingAsJson(const ContextLabel &context, double coveredPercent, const QString &problem)
{
    return {{u"context"_s, context.name},
            {u"demo"_s, context.isDemo},
            {u"coveragePercent"_s, coveredPercent},
            {u"error"_s, orNull(problem)}};
}

/// Sums of sevenths and tenths are rounded, so that whole cards come out as whole numbers.
inline QJsonValue cardsAsJson(std::optional<double> cards)
{
    constexpr double steps = 1e6;
    return cards ? QJsonValue(std::round(*cards * steps) / steps) : QJsonValue();
}

} // namespace batchscope
