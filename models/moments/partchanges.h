#pragma once

#include "models/moments/parts.h"

namespace batchscope {

/// One part's new value.
struct PartChange {
    Part part = Part::Cluster;
    qint64 subject = 0;              ///< Numbered within its chain.
    qint64 seconds = 0;              ///< Since the chain began.
    std::optional<QByteArray> value; ///< Empty once the subject is gone.
};

/// The block of changes that one row of the table `moments` holds.
struct PartChanges {
    std::vector<PartChange> all;

    QByteArray compressed() const;
    /// Throws a `protozero::exception` if the bytes are damaged.
    static PartChanges from(const QByteArray &compressed);
};

} // namespace batchscope
