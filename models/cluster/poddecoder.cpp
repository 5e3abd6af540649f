// How a Decoder reads pods.

#include "models/cluster/decoders.h"
#include "models/cluster/requests.h"

namespace batchscope {
namespace {

std::shared_ptr<const QStringList> enabledSchemesOf(const JsonValue &pod)
{
    if (pod["metadata"]["labels"]["control-plane"].text() != "kubeflow-training-operator")
        return nullptr;
    QStringList schemes;
    for (const JsonValue &container : pod["spec"]["containers"].items())
        schemes += flagValues(container, u"enable-scheme"_s);
    return std::make_shared<const QStringList>(schemes);
}

/// A ReplicaSet is named after its Deployment, with the hash that its pods carry.
QString deploymentOf(const JsonValue &metadata)
{
    const QString suffix = u'-' + metadata["labels"]["pod-template-hash"].string();
    for (const JsonValue &owner : metadata["ownerReferences"].items()) {
        if (owner["kind"].text() == "ReplicaSet" && owner["name"].string().endsWith(suffix))
            return owner["name"].string().chopped(suffix.size());
    }
    return {};
}

/// Lets `value` share the previous pod's memory if the two are equal. A job's pods come one after another in
/// a list, and are mostly alike.
template <typename Value>
void shareWithLast(Apart<Value> &value, Apart<Value> &last)
{
    if (*value == *last)
        value = last;
    else
        last = value;
}

} // namespace

PodLineage Decoder::lineageOf(const JsonValue &metadata)
{
    // Read the submitter unchecked, so that an odd annotation does not mark the pod as malformed.
    PodLineage lineage{.owner = ownerOf(metadata), .submitter = submitterIn(metadata.reportingTo(nullptr))};
    for (const JsonValue &label : metadata["labels"].members()) {
        const auto couldName = [&](const Framework *kind) {
            return kind != lineage.owner.framework && kind->podLabel == label.key();
        };
        if (label.key() != "deployment" && std::ranges::any_of(m_labellingKinds, couldName))
            lineage.jobLabels.append(fromUtf8(label.key()) + u'=' + label.string());
    }
    if (const QString deployment = deploymentOf(metadata); !deployment.isEmpty())
        lineage.jobLabels.append(u"deployment="_s + deployment);
    return lineage;
}

PodRecord Decoder::pod(const JsonValue &object)
{
    PodRecord pod;
    const JsonValue checked = identify(object, pod);
    const JsonValue metadata = checked["metadata"];
    const JsonValue spec = checked["spec"];
    const JsonValue status = checked["status"];
    pod.lineage = lineageOf(metadata);
    shareWithLast(pod.lineage, m_lastLineage);
    pod.node = shared(spec["nodeName"]);
    const std::string_view phase = status["phase"].text();
    pod.phase = phase == "Running"                          ? PodPhase::Running
                : phase == "Succeeded" || phase == "Failed" ? PodPhase::Ended
                                                            : PodPhase::Pending;
    pod.requests = shared(effectiveRequests(spec, status));

    // Read times unchecked, so that a bad time does not make the pod's requests untrusted.
    pod.started = believableStart(object["status"]["startTime"].time(), pod.created);
    pod.failed = phase == "Failed";
    if (pod.phase == PodPhase::Ended) {
        for (const JsonValue &container : object["status"]["containerStatuses"].items())
            pod.ended = std::max(pod.ended, container["state"]["terminated"]["finishedAt"].time());
    }
    // An end before the start means that the node's clock is wrong.
    if (pod.ended < pod.started)
        pod.ended.reset();
    if (const auto target = pod.phase == PodPhase::Running ? targetIn(object, m_targetRules) : std::nullopt)
        pod.rare.edit().scrapeTarget = std::make_shared<const ScrapeTarget>(*target);
    for (const MarkReader *reader : m_markReaders)
        reader->readMarks(object, pod);
    if (const auto shares = PodShares::read(object); shares || pod.requests.devices() > Quantity())
        pod.devices =
            std::make_shared<const PodDevices>(PodDevices{describingLabels(object["metadata"]), shares});
    pod.priority = object["spec"]["priority"].integer().value_or(0);
    // A pod with a claim or a part of a card is tied to its node, so it is not movable.
    if (const std::optional<Placement> placement =
            pod.phase == PodPhase::Running && !pod.shares() ? placementIfMovable(object) : std::nullopt) {
        pod.rare.edit().placement = shared(*placement);
    }
    if (pod.rare->placement || pod.mayBeJob())
        pod.rare.edit().labels = describingLabels(object["metadata"]);
    if (std::vector<Repulsion> repulsions = Repulsion::read(object); !repulsions.empty())
        pod.rare.edit().repulsions = std::make_shared<const std::vector<Repulsion>>(std::move(repulsions));
    pod.isTerminating = object["metadata"]["deletionTimestamp"].exists();

    if (std::optional<PodWait> wait =
            pod.isActive() ? PodWait::read(object, pod.phase == PodPhase::Running) : std::nullopt) {
        if (wait->placement)
            wait->placement = shared(*wait->placement);
        wait->message = shared(wait->message);
        pod.waiting = std::make_shared<const PodWait>(std::move(*wait));
    }
    if (std::optional<PodTrouble> trouble = PodTrouble::read(object, m_logPatterns))
        pod.trouble = std::make_shared<const PodTrouble>(*std::move(trouble));
    if (const auto schemes = pod.phase == PodPhase::Running ? enabledSchemesOf(object) : nullptr)
        pod.rare.edit().enabledSchemes = schemes;
    if (pod.rare->placement)
        shareWithLast(pod.rare, m_lastRarities);
    return pod;
}

} // namespace batchscope
