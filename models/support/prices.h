#pragma once

#include "models/support/result.h"

#include <QMap>
#include <QString>

#include <optional>

namespace batchscope {

/// What a GPU costs for an hour. No price is assumed.
struct Prices {
    /// The key of the price for every model that has none of its own.
    static constexpr QLatin1StringView anyModel{"*"};

    static constexpr int highest = 1'000'000'000;

    QString currency;
    QMap<QString, double> gpuHour; ///< By the GPU model.

    /// `model` is empty for a node that names none.
    std::optional<double> of(const QString &model) const;
    /// For hours of which history does not have the model. It is known only if one price holds for all.
    std::optional<double> ofUnrecordedModel() const;
    /// "1,280 USD".
    QString format(std::optional<double> cost) const;
    /// "H100=4.1, *=2", as `parse` reads it.
    QString toText() const;
    static Result<QMap<QString, double>> parse(const QString &text);
    bool operator==(const Prices &) const = default;
};

} // namespace batchscope
