#pragma once

#include "models/support/series.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace batchscope {

/// DCGM's codes for a missing 32-bit value begin here. Older exporters pass them on as readings.
constexpr qint64 firstDcgmBlank = 2'147'483'632;

/// One sign of trouble in DCGM exporter's metrics.
struct GpuFault {
    enum class Kind { Xid, DoubleBitErrors, RemapFailed, RemapPending, Throttled };

    QString card; ///< The label `gpu`.
    Kind kind = Kind::Xid;
    qint64 value = 0; ///< The XID, the number of errors, or the reasons for the slowdown.
    /// When the fault appeared. The metrics do not say, so this is empty unless we saw the value change.
    std::optional<Timestamp> since;

    /// Whether the fault calls for a repair or a reset, and not only for a look.
    bool isSevere() const;

    /// The metrics that `read` knows, under the names of every release.
    static const QStringList &metricNames();
    /// The fault that a sample shows. Empty if the value is normal, or the metric is not about faults.
    static std::optional<GpuFault> read(const QString &metric, const QString &card, double value);
};

/// Whether a program can cause that XID by itself.
bool isApplicationXid(qint64 code);

} // namespace batchscope
