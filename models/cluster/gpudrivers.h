#pragma once

#include "models/support/text.h"

#include <QStringList>

#include <optional>

namespace batchscope {

/// What one device of a DRA driver is.
enum class DeviceType { WholeGpu, GpuPart, Other };

/// How one vendor's DRA driver describes its GPUs. Each name is that of an attribute.
struct GpuDriver {
    QLatin1StringView name;
    QLatin1StringView
        vendor; ///< The domain of the resources under which its device plugin offers the same cards.
    QStringList wholeTypes; ///< Values of the attribute `type`. An empty one stands for its absence.
    QString partType;
    QLatin1StringView profile;
    QStringList cardKeys; ///< The first that a device has tells its card, unless it has a PCI address.
    QLatin1StringView model;

    /// Null for a driver of other devices.
    static const GpuDriver *named(QStringView name);
    DeviceType typeOf(const QString &type) const;
};

/// Whether a driver that we do not know seems to hand out accelerators.
bool soundsLikeAccelerator(const QString &driver);

/// The share of a card that a partition is, by a profile such as 3g.40gb or cpx_nps4. Nothing for any other.
/// `model` is the card's.
std::optional<double> shareOfProfile(const QString &profile, const QString &model = {});

} // namespace batchscope
