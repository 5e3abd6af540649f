#pragma once

#include "models/support/text.h"

#include <QStringList>

#include <optional>

namespace batchscope {

/// What one device of a DRA driver is.
enum class DeviceType { WholeGpu, GpuPart, Other };

/// How one vendor's DRA driver describes its GPUs. `profile`, `cardKeys` and `model` are names of attributes.
struct GpuDriver {
    QLatin1StringView name;
    /// The domain of the resources under which the vendor's device plugin offers the same cards.
    QLatin1StringView vendor;
    /// The values of the attribute `type` that mean a whole GPU. An empty string stands for a missing
    /// attribute.
    QStringList wholeTypes;
    QString partType;
    QLatin1StringView profile;
    /// The attributes that identify the card of a device without a PCI address. The first that the device has
    /// counts.
    QStringList cardKeys;
    QLatin1StringView model;

    /// Null unless `name` is a known driver of GPUs.
    static const GpuDriver *named(QStringView name);
    DeviceType typeOf(const QString &type) const;
};

/// Whether a driver that we do not know seems to hand out accelerators.
bool soundsLikeAccelerator(const QString &driver);

/// The share of a card that a partition is, from a profile such as 3g.40gb or cpx_nps4 and from the card's
/// model. Empty if the profile is not recognized.
std::optional<double> shareOfProfile(const QString &profile, const QString &model = {});

} // namespace batchscope
