#include "models/findings/finding.h"

#include "models/support/format.h"
#include "models/support/text.h"

namespace batchscope {

QString keyOf(FindingKind kind)
{
    constexpr std::array keys{"bypasses-queue", "integration-disabled", "unknown-queue", "exceeds-quota",
                              "fits-no-node",   "fragmented-gpus",      "idle-gpus",     "hot-node",
                              "inert-plugin",   "faulty-node",          "suspect-node",  "crash-loop"};
    return QString::fromLatin1(keys.at(size_t(kind)));
}

QString labelOf(FindingKind kind)
{
    constexpr std::array labels{
        QT_TR_NOOP("Bypasses the queue"), QT_TR_NOOP("Integration is off"), QT_TR_NOOP("Unknown queue"),
        QT_TR_NOOP("Exceeds the quota"),  QT_TR_NOOP("Fits on no node"),    QT_TR_NOOP("Fragmented GPUs"),
        QT_TR_NOOP("Idle GPUs"),          QT_TR_NOOP("Hot node"),           QT_TR_NOOP("Plugin cannot act"),
        QT_TR_NOOP("Faulty node"),        QT_TR_NOOP("Suspect node"),       QT_TR_NOOP("Crash loop")};
    return tr(labels.at(size_t(kind)));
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
        Forms{"job or pod holds idle GPUs", "jobs or pods hold idle GPUs"},
        Forms{"node runs hot", "nodes run hot"},
        Forms{"scheduler has a plugin that cannot act", "schedulers have a plugin that cannot act"},
        Forms{"node is faulty", "nodes are faulty"},
        Forms{"node is suspect", "nodes are suspect"},
        Forms{"job keeps crashing", "jobs keep crashing"}};
    return countOf(count, forms.at(size_t(kind)).first, forms.at(size_t(kind)).second);
}

} // namespace batchscope
