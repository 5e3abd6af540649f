#pragma once

#include "models/support/series.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace batchscope {

/// One sign of trouble in DCGM exporter's metrics.
struct GpuFault {
    enum class Kind { Xid, DoubleBitErrors, RemapFailed, RemapPending, Throttled };

    QString card; ///< The label `gpu`.
    Kind kind = Kind::Xid;
    qint64 value = 0; ///< The XID, the number of errors, or the reasons for the slowdown.
    std::optional<Timestamp>
        since; ///< These metrics have no time, so it is set only where a change was seen.

    /// Whether it takes a repair or a reset, rather than only a look.
    bool isSevere() const;

    /// The metrics that `read` knows, under the names of every release.
    static const QStringList &metricNames();
    /// Nothing for a value that belongs to a GPU's normal life.
    static std::optional<GpuFault> read(const QString &metric, const QString &card, double value);
};

/// Whether a program can cause that XID by itself.
bool isApplicationXid(qint64 code);

} // namespace batchscope
