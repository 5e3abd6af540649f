#include "models/findings/finding.h"

#include "models/support/format.h"
#include "models/support/text.h"

namespace batchscope {

namespace {

struct FindingWords {
    const char *key;
    const char *label;
    const char *afterOne;
    const char *afterMany;
};

const FindingWords &wordsFor(FindingKind kind)
{
    static constexpr auto words = std::to_array<FindingWords>({
        {"bypasses-queue", QT_TR_NOOP("Bypasses the queue"), "job bypasses the queue",
         "jobs bypass the queue"},
        {"integration-disabled", QT_TR_NOOP("Integration is off"), "job's integration is off",
         "jobs' integrations are off"},
        {"unknown-queue", QT_TR_NOOP("Unknown queue"), "job names an unknown queue",
         "jobs name an unknown queue"},
        {"exceeds-quota", QT_TR_NOOP("Exceeds the quota"), "job exceeds its queue's quota",
         "jobs exceed their queues' quota"},
        {"fits-no-node", QT_TR_NOOP("Fits on no node"), "job fits on no node", "jobs fit on no node"},
        {"fragmented-gpus", QT_TR_NOOP("Fragmented GPUs"), "job waits on fragmented GPUs",
         "jobs wait on fragmented GPUs"},
        {"idle-gpus", QT_TR_NOOP("Idle GPUs"), "job or pod holds idle GPUs", "jobs or pods hold idle GPUs"},
        {"hot-node", QT_TR_NOOP("Hot node"), "node runs hot", "nodes run hot"},
        {"inert-plugin", QT_TR_NOOP("Plugin cannot act"), "scheduler has a plugin that cannot act",
         "schedulers have a plugin that cannot act"},
        {"faulty-node", QT_TR_NOOP("Faulty node"), "node is faulty", "nodes are faulty"},
        {"suspect-node", QT_TR_NOOP("Suspect node"), "node is suspect", "nodes are suspect"},
        {"crash-loop", QT_TR_NOOP("Crash loop"), "job keeps crashing", "jobs keep crashing"},
    });
    static_assert(words.size() == findingKinds);
    return words.at(size_t(kind));
}

} // namespace

QString keyOf(FindingKind kind)
{
    return QString::fromLatin1(wordsFor(kind).key);
}

QString labelOf(FindingKind kind)
{
    return tr(wordsFor(kind).label);
}

QString describeFindings(FindingKind kind, qint64 count)
{
    return countOf(count, wordsFor(kind).afterOne, wordsFor(kind).afterMany);
}

} // namespace batchscope
