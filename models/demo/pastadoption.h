#pragma once

#include "models/demo/profiles.h"
#include "models/history/adoptionrows.h"

namespace batchscope::demo {

/// Two years of daily totals and configurations, which lead up to the profile as it is now.
AdoptionRows inventAdoption(const Profile &profile, const Period &period, const QStringList &namespaces,
                            Timestamp now);

} // namespace batchscope::demo
