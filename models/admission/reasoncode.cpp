#include "models/admission/reasoncode.h"

#include "models/support/text.h"

namespace batchscope {
namespace {

struct Names {
    const char *key;
    const char *label;
};

constexpr std::array stageNames{
    Names{"configuration", QT_TR_NOOP("Configuration")}, Names{"quota", QT_TR_NOOP("Quota")},
    Names{"admission-check", QT_TR_NOOP("Admission checks")}, Names{"scheduling", QT_TR_NOOP("Scheduling")},
    Names{"startup", QT_TR_NOOP("Startup")}};

constexpr std::array reasonNames{
    Names{"unknown-queue", QT_TR_NOOP("Unknown queue")},
    Names{"queue-stopped", QT_TR_NOOP("Queue stopped")},
    Names{"queue-misconfigured", QT_TR_NOOP("Queue misconfigured")},
    Names{"namespace-not-selected", QT_TR_NOOP("Namespace not selected")},
    Names{"integration-disabled", QT_TR_NOOP("Integration off")},
    Names{"exceeds-quota", QT_TR_NOOP("Larger than its quota")},
    Names{"no-matching-flavor", QT_TR_NOOP("No matching flavor")},
    Names{"held", QT_TR_NOOP("Held")},
    Names{"insufficient-quota", QT_TR_NOOP("Quota in use")},
    Names{"behind-others", QT_TR_NOOP("Behind other jobs")},
    Names{"preempting", QT_TR_NOOP("Preempting others")},
    Names{"backing-off", QT_TR_NOOP("Backing off")},
    Names{"topology", QT_TR_NOOP("Topology")},
    Names{"admission-check", QT_TR_NOOP("Admission check")},
    Names{"insufficient-resource", QT_TR_NOOP("No room on nodes")},
    Names{"no-matching-node", QT_TR_NOOP("No matching node")},
    Names{"gang-incomplete", QT_TR_NOOP("Gang incomplete")},
    Names{"scheduling-gated", QT_TR_NOOP("Scheduling gate")},
    Names{"unbound-volume", QT_TR_NOOP("Unbound volume")},
    Names{"unallocated-claim", QT_TR_NOOP("Unallocated claim")},
    Names{"pod-creation-refused", QT_TR_NOOP("Pod refused")},
    Names{"node-provisioning", QT_TR_NOOP("Node coming")},
    Names{"image-pull", QT_TR_NOOP("Image pull")},
    Names{"container-config", QT_TR_NOOP("Container configuration")},
    Names{"volume-mount", QT_TR_NOOP("Volume mount")},
    Names{"initializing", QT_TR_NOOP("Initializing")},
    Names{"crash-loop", QT_TR_NOOP("Crash loop")},
    Names{"other", QT_TR_NOOP("Other")},
};
static_assert(reasonNames.size() == reasonCodes);

} // namespace

QString keyOf(Stage stage)
{
    return QString::fromLatin1(stageNames.at(size_t(stage)).key);
}

QString labelOf(Stage stage)
{
    return tr(stageNames.at(size_t(stage)).label);
}

QString keyOf(ReasonCode code)
{
    return QString::fromLatin1(reasonNames.at(size_t(code)).key);
}

QString labelOf(ReasonCode code)
{
    return tr(reasonNames.at(size_t(code)).label);
}

} // namespace batchscope
