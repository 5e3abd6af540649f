#pragma once

#include "models/cluster/schedulerconfig.h"
#include "models/support/result.h"

namespace batchscope {

struct KueueConfig {
    Integrations integrations;
    QuotaRules quotaRules;
};

/// Parses Kueue's Configuration. An empty document gives Kueue's defaults, under which it manages no jobs in
/// kube-system or in `ownNamespace`, where it runs.
Result<KueueConfig> parseKueueConfig(const QByteArray &yaml, const QString &ownNamespace = u"kueue-system"_s);

} // namespace batchscope
