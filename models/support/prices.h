#pragma once

#include "models/support/result.h"

#include <QMap>
#include <QString>

#include <optional>

namespace batchscope {

/// What a GPU costs for an hour. There are no default prices.
struct Prices {
    /// The key of the price for every model that has none of its own.
    static constexpr QLatin1StringView anyModel{"*"};

    static constexpr int highest = 1'000'000'000;

    QString currency;
    QMap<QString, double> gpuHour; ///< By the GPU model.

    /// The price of that GPU model, or else that of `anyModel`. Empty if neither is set. `model` is empty for
    /// a node that names no model.
    std::optional<double> of(const QString &model) const;
    /// The price for GPU hours whose model history did not record. Empty unless `anyModel` has a price and
    /// every other price equals it.
    std::optional<double> ofUnrecordedModel() const;
    /// "1,280 USD".
    QString format(std::optional<double> cost) const;
    /// "H100=4.1, *=2", as `parse` reads it.
    QString toText() const;
    static Result<QMap<QString, double>> parse(const QString &text);
    bool operator==(const Prices &) const = default;
};

} // namespace batchscope
