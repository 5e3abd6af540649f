#include "models/metrics/gpufaults.h"

#include <QMap>

#include <algorithm>
#include <array>

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

const QMap<QString, GpuFault::Kind> &faultKindsByMetric()
{
    using Kind = GpuFault::Kind;
    static const QMap<QString, Kind> kinds{{u"DCGM_FI_DEV_XID_ERRORS"_s, Kind::Xid},
                                           {u"dcgm_xid_errors"_s, Kind::Xid},
                                           {u"DCGM_FI_DEV_ECC_DBE_VOL_TOTAL"_s, Kind::DoubleBitErrors},
                                           {u"dcgm_ecc_dbe_volatile_total"_s, Kind::DoubleBitErrors},
                                           {u"DCGM_FI_DEV_ROW_REMAP_FAILURE"_s, Kind::RemapFailed},
                                           {u"DCGM_FI_DEV_ROW_REMAP_FAILED"_s, Kind::RemapFailed},
                                           {u"DCGM_FI_DEV_ROW_REMAP_PENDING"_s, Kind::RemapPending},
                                           {u"DCGM_FI_DEV_CLOCKS_EVENT_REASONS"_s, Kind::Throttled},
                                           {u"DCGM_FI_DEV_CLOCK_THROTTLE_REASONS"_s, Kind::Throttled}};
    return kinds;
}

} // namespace

bool isApplicationXid(qint64 code)
{
    constexpr std::array codes{11, 13, 31, 32, 43, 45, 68, 69};
    return std::ranges::count(codes, code) > 0;
}

bool GpuFault::isSevere() const
{
    constexpr std::array hardwareXids{46,  48,  54,  62,  64,  74,  79,  95,  110,
                                      119, 120, 136, 140, 143, 151, 155, 156, 158};
    return kind == Kind::Xid ? std::ranges::count(hardwareXids, value) > 0
                             : kind == Kind::DoubleBitErrors || kind == Kind::RemapFailed;
}

const QStringList &GpuFault::metricNames()
{
    static const QStringList names = faultKindsByMetric().keys();
    return names;
}

std::optional<GpuFault> GpuFault::read(const QString &metric, const QString &card, double value)
{
    // The bits for hardware slowdown, software thermal slowdown, hardware thermal slowdown and the power
    // brake.
    constexpr qint64 harmfulReasons = 0x8 | 0x20 | 0x40 | 0x80;
    const bool isReading = value >= 1 && value < double(firstDcgmBlank);
    if (!isReading || !faultKindsByMetric().contains(metric))
        return std::nullopt;
    GpuFault fault{card, faultKindsByMetric()[metric], qint64(value)};
    if (fault.kind == Kind::Throttled)
        fault.value &= harmfulReasons;
    return fault.value > 0 ? std::optional(fault) : std::nullopt;
}

} // namespace batchscope
