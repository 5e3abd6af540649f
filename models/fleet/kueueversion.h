#pragma once

#include "models/support/format.h"
#include "models/support/text.h"

namespace batchscope {

/// The version, or else whether Kueue is installed at all. `isInstalled` is empty if that is unknown.
inline QString describeKueueVersion(std::optional<bool> isInstalled, const QString &version)
{
    if (!isInstalled)
        return unknownMark();
    return !*isInstalled ? tr("none") : version.isEmpty() ? tr("yes") : plainLine(version, 40);
}

} // namespace batchscope
