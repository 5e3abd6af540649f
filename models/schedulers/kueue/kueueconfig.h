#pragma once

#include "models/cluster/schedulerconfig.h"
#include "models/support/result.h"

namespace batchscope {

struct KueueConfig {
    Integrations integrations;
    QuotaRules quotaRules;
};

/// An empty document gives Kueue's defaults, by which it leaves alone the namespace that it runs in.
Result<KueueConfig> parseKueueConfig(const QByteArray &yaml, const QString &ownNamespace = u"kueue-system"_s);

} // namespace batchscope
