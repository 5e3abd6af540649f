#include "models/findings/finding.h"

#include "models/support/format.h"

namespace batchscope {

QString keyOf(FindingKind kind)
{
    constexpr std::array keys{"bypasses-queue", "integration-disabled", "unknown-queue", "exceeds-quota",
                              "fits-no-node",   "fragmented-gpus",      "idle-gpus",     "hot-node",
                              "inert-plugin"};
    return QString::fromLatin1(keys.at(size_t(kind)));
}

QString describeFindings(FindingKind kind, qint64 count)
{
    using Forms = std::pair<const char *, const char *>;
    constexpr std::array forms{
        Forms{"job bypasses the queue", "jobs bypass the queue"},
        Forms{"job's integration is off", "jobs' integrations are off"},
        Forms{"job names an unknown queue", "jobs name an unknown queue"},
        Forms{"job exceeds its queue's quota", "jobs exceed their queues' quota"},
        Forms{"job fits on no node", "jobs fit on no node"},
        Forms{"job waits on fragmented GPUs", "jobs wait on fragmented GPUs"},
        Forms{"job holds idle GPUs", "jobs hold idle GPUs"},
        Forms{"node runs hot", "nodes run hot"},
        Forms{"scheduler has a plugin that cannot act", "schedulers have a plugin that cannot act"}};
    return countOf(count, forms.at(size_t(kind)).first, forms.at(size_t(kind)).second);
}

} // namespace batchscope
