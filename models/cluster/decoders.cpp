#include "models/cluster/decoders.h"

#include "models/cluster/jobrules.h"
#include "models/cluster/requests.h"

#include <QRegularExpression>

namespace batchscope {
namespace {

using namespace std::string_view_literals;

constexpr std::array poolLabels{"karpenter.sh/nodepool"sv, "cloud.google.com/gke-nodepool"sv,
                                "eks.amazonaws.com/nodegroup"sv, "kubernetes.azure.com/agentpool"sv,
                                "node.kubernetes.io/instance-type"sv};

QByteArray bytesOf(const JsonValue &value)
{
    const std::string_view text = value.text();
    return {text.data(), qsizetype(text.size())};
}

/// A node with a wrong clock dates a start in 1970. An object that was restored from a backup really did
/// start before its creation, so only a difference of more than a year counts as wrong.
std::optional<Timestamp> believableStart(std::optional<Timestamp> start, std::optional<Timestamp> created)
{
    return start && created && *created - *start > std::chrono::years(1) ? created : start;
}

void readTimeline(JobRecord &job, const JsonValue &object, const StateRule *rule)
{
    const Framework &framework = *job.framework;
    job.started = believableStart(framework.started.first(object).time(), job.created);
    if (isFinished(job.ownState))
        job.stateSince = framework.finished.first(object).time();
    if (!job.stateSince && rule && !rule->condition.empty() &&
        (isFinished(job.ownState) || job.ownState == JobState::Restarting))
        job.stateSince = trueSince(object, rule->condition);

    const qint64 count =
        std::clamp(framework.restarts.first(object).integer().value_or(0), qint64(0), qint64(1'000'000));
    const bool lastWasNotRetried =
        framework.restartsCountLastFailure && job.ownState == JobState::Failed && count > 0;
    job.restarts = lastWasNotRetried ? count - 1 : count;
}

QString runtimeOf(const JsonValue &object, const Framework &framework)
{
    for (const JsonValue &member : framework.runtimeMap.first(object).members()) {
        if (framework.runtimeKeys.contains(fromUtf8(member.key())))
            return fromUtf8(member.key());
    }
    return framework.runtime.first(object).string();
}

/// Nothing for a pod that is held at a gate, which is its queue's doing.
std::shared_ptr<const PodWait> waitOf(const JsonValue &pod)
{
    if (!pod["spec"]["schedulingGates"].items().empty())
        return nullptr;
    PodWait wait;
    if (pod["spec"]["nodeName"].text().empty()) {
        const JsonValue scheduled = conditionOf(pod, "PodScheduled");
        wait = {scheduled["reason"].string(), scheduled["message"].string(),
                scheduled["lastTransitionTime"].time(),
                std::make_shared<const Placement>(Placement::read(pod["spec"]))};
    }
    for (const std::string_view statuses : {"initContainerStatuses", "containerStatuses"}) {
        for (const JsonValue &container : pod["status"][statuses].items()) {
            const JsonValue waiting = container["state"]["waiting"];
            if (waiting.exists() && wait.message.isEmpty())
                wait = {waiting["reason"].string(), waiting["message"].string(), {}, wait.placement};
        }
    }
    return std::make_shared<const PodWait>(std::move(wait));
}

std::shared_ptr<const QStringList> enabledSchemesOf(const JsonValue &pod)
{
    if (pod["metadata"]["labels"]["control-plane"].text() != "kubeflow-training-operator")
        return nullptr;
    QStringList schemes;
    for (const JsonValue &container : pod["spec"]["containers"].items())
        schemes += flagValues(container, u"enable-scheme"_s);
    return std::make_shared<const QStringList>(schemes);
}

/// Without the identifying ones, so that many records share one text.
QString describingLabels(const JsonValue &metadata)
{
    std::string lines;
    for (const JsonValue &label : metadata["labels"].members()) {
        if (!isIdentifyingLabel(label.key()))
            lines.append(label.key()).append("=").append(label.text()).append("\n");
    }
    return fromUtf8(lines);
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

} // namespace

Uid uidOf(const JsonValue &object)
{
    const JsonValue metadata = object["metadata"];
    if (metadata["name"].text().empty())
        return {};
    const Uid uid = bytesOf(metadata["uid"]);
    return uid.isEmpty() ? Uid(bytesOf(metadata["namespace"]) + '/' + bytesOf(metadata["name"])) : uid;
}

Decoder::Decoder(const Catalogue &catalogue, std::vector<const MarkReader *> markReaders,
                 std::vector<TargetRule> targetRules)
    : m_catalogue(catalogue), m_markReaders(std::move(markReaders)), m_targetRules(std::move(targetRules))
{
    for (const Framework &framework : catalogue.frameworks()) {
        if (!framework.podLabel.empty() && std::ranges::count(m_podLabels, framework.podLabel) == 0)
            m_podLabels.push_back(framework.podLabel);
    }
}

QString Decoder::shared(const QString &text)
{
    // Nodes come and go for as long as the window is open.
    constexpr qsizetype mostTexts = 50'000;
    if (m_texts.size() > mostTexts)
        m_texts.clear();
    return *m_texts.insert(text);
}

std::shared_ptr<const Placement> Decoder::shared(const Placement &placement)
{
    constexpr qsizetype mostPlacements = 5000;
    if (m_placements.size() > mostPlacements)
        m_placements.clear();
    std::shared_ptr<const Placement> &known = m_placements[placement.key];
    if (!known)
        known = std::make_shared<const Placement>(placement);
    return known;
}

ResourceList Decoder::shared(const ResourceList &requests)
{
    constexpr qsizetype mostLists = 5000;
    if (m_requests.size() > mostLists)
        m_requests.clear();
    return *m_requests.insert(requests);
}

Demand Decoder::shared(Demand demand)
{
    for (PodSet &set : demand) {
        set.requests = shared(set.requests);
        set.placement = shared(*set.placement);
    }
    demand.shrink_to_fit();
    return demand;
}

JsonValue Decoder::identify(const JsonValue &object, Identity &identity)
{
    identity.uid = uidOf(object);
    identity.namespaceName = shared(object["metadata"]["namespace"]);
    identity.name = object["metadata"]["name"].string();
    const JsonValue checked = object.reportingTo(&identity.problem);
    identity.created = checked["metadata"]["creationTimestamp"].time();
    return checked;
}

Owner Decoder::ownerOf(const JsonValue &metadata) const
{
    Owner owner;
    for (const JsonValue &reference : metadata["ownerReferences"].items()) {
        const Owner one{bytesOf(reference["uid"]),
                        m_catalogue.findKind(reference["apiVersion"].text(), reference["kind"].text())};
        if (reference["controller"].boolean() == true)
            return one;
        if (one.framework && owner.uid.isEmpty())
            owner = one;
    }
    return owner;
}

Demand Decoder::demandOf(const JsonValue &object, const Framework &framework) const
{
    Demand sets = demandByRules(object, framework.pods);
    for (const JsonValue &wrapped : framework.wraps.all(object)) {
        if (const Framework *kind =
                m_catalogue.findKind(wrapped["apiVersion"].text(), wrapped["kind"].text())) {
            Demand inner = demandByRules(wrapped, kind->pods);
            if (inner.empty())
                return {};
            std::ranges::move(inner, std::back_inserter(sets));
        } else if (wrapped["kind"].text() == "Pod") {
            sets.push_back({1, effectiveRequests(wrapped["spec"]), std::make_shared<const Placement>()});
        }
    }
    return sets;
}

JobRecord Decoder::job(const JsonValue &object, const Framework &framework)
{
    JobRecord job;
    const JsonValue checked = identify(object, job);
    const JsonValue metadata = checked["metadata"];
    job.framework = &framework;
    job.owner = ownerOf(metadata);
    job.labels = shared(describingLabels(object["metadata"]));
    for (const MarkReader *reader : m_markReaders)
        reader->readMarks(checked, job);
    job.queueLabel = shared(job.queueLabel);
    job.ownQueue = shared(framework.queue.first(checked));
    job.podLabelValue =
        framework.podLabelValue.isEmpty() ? job.name : framework.podLabelValue.first(checked).string();

    // Apart, so that a bad template does not cost the state, nor a bad status the size.
    QString stateProblem;
    QString sizeProblem;
    const StateRule *rule = ruleFor(object.reportingTo(&stateProblem), framework);
    const JobState state = rule ? rule->state : framework.stateWithoutRule;
    Demand demand = demandOf(object.reportingTo(&sizeProblem), framework);
    job.ownState = stateProblem.isEmpty() ? state : JobState::Unknown;
    job.gpus = sizeProblem.isEmpty() ? gpusOf(demand) : std::nullopt;
    if (job.gpus && !isFinished(job.ownState))
        job.demand = shared(std::move(demand));
    job.runtime = runtimeOf(checked, framework);
    if (job.problem.isEmpty())
        job.problem = stateProblem.isEmpty() ? sizeProblem : stateProblem;
    readTimeline(job, checked, rule);
    return job;
}

PodRecord Decoder::pod(const JsonValue &object)
{
    PodRecord pod;
    const JsonValue checked = identify(object, pod);
    const JsonValue metadata = checked["metadata"];
    const JsonValue spec = checked["spec"];
    const JsonValue status = checked["status"];
    pod.lineage = {pod.namespaceName, ownerOf(metadata)};
    for (const JsonValue &label : metadata["labels"].members()) {
        if (label.key() != "deployment" && std::ranges::find(m_podLabels, label.key()) != m_podLabels.end())
            pod.lineage.jobLabels.append(fromUtf8(label.key()) + u'=' + label.string());
    }
    if (const QString deployment = deploymentOf(metadata); !deployment.isEmpty())
        pod.lineage.jobLabels.append(u"deployment="_s + deployment);
    // A job's pods come one after another in a list, and can share their lineage's memory.
    if (pod.lineage != m_lastLineage)
        m_lastLineage = pod.lineage;
    pod.lineage = m_lastLineage;
    pod.node = shared(spec["nodeName"]);
    const std::string_view phase = status["phase"].text();
    pod.phase = phase == "Running"                          ? PodPhase::Running
                : phase == "Succeeded" || phase == "Failed" ? PodPhase::Ended
                                                            : PodPhase::Pending;
    pod.requests = shared(effectiveRequests(spec, status));

    // Unchecked, since a bad time says nothing against the requests.
    pod.started = believableStart(object["status"]["startTime"].time(), pod.created);
    pod.failed = phase == "Failed";
    if (pod.phase == PodPhase::Ended) {
        for (const JsonValue &container : object["status"]["containerStatuses"].items())
            pod.ended = std::max(pod.ended, container["state"]["terminated"]["finishedAt"].time());
    }
    // An end before the start comes from a node's wrong clock too.
    if (pod.ended < pod.started)
        pod.ended.reset();
    if (const auto target = pod.phase == PodPhase::Running ? targetIn(object, m_targetRules) : std::nullopt)
        pod.scrapeTarget = std::make_shared<const ScrapeTarget>(*target);
    for (const MarkReader *reader : m_markReaders)
        reader->readMarks(object, pod);
    const bool hasClaims = !object["spec"]["resourceClaims"].items().empty();
    if (hasClaims || pod.requests.devices() > Quantity())
        pod.devices = std::make_shared<const PodDevices>(
            PodDevices{.hasClaims = hasClaims, .podLabels = shared(describingLabels(object["metadata"]))});
    pod.priority = object["spec"]["priority"].integer().value_or(0);
    if (pod.phase == PodPhase::Running && couldMove(object)) {
        pod.placement = shared(Placement::read(object["spec"]));
        pod.labels = shared(describingLabels(object["metadata"]));
    }
    if (std::vector<Repulsion> repulsions = Repulsion::read(object); !repulsions.empty())
        pod.repulsions = std::make_shared<const std::vector<Repulsion>>(std::move(repulsions));
    pod.waiting = pod.phase == PodPhase::Pending ? waitOf(object) : nullptr;
    pod.enabledSchemes = pod.phase == PodPhase::Running ? enabledSchemesOf(object) : nullptr;
    return pod;
}

NodeRecord Decoder::node(const JsonValue &object)
{
    NodeRecord node;
    const JsonValue checked = identify(object, node);
    const JsonValue status = checked["status"];
    for (const std::string_view label : poolLabels) {
        if (node.pool.isEmpty())
            node.pool = shared(checked["metadata"]["labels"][label]);
    }
    node.hasAllocatable = status["allocatable"].isObject();
    for (const JsonValue &member : status["allocatable"].members()) {
        const ResourceName name(member.key());
        const std::optional<Quantity> amount = amountOf(name, member);
        node.allocatable.set(name, amount.value_or(Quantity()));
        if (!amount)
            node.unreadable.append(name);
    }
    node.allocatable = shared(node.allocatable);
    for (const JsonValue &condition : status["conditions"].items()) {
        if (condition["type"].text() == "Ready")
            node.ready = condition["status"].text() == "True";
        node.conditions.push_back({shared(condition["type"]), shared(condition["status"]),
                                   shared(condition["message"]), condition["lastTransitionTime"].time()});
    }
    for (const JsonValue &address : status["addresses"].items())
        node.addresses.append(address["address"].string());
    node.cordoned = checked["spec"]["unschedulable"].boolean() == true;
    for (const JsonValue &taint : checked["spec"]["taints"].items())
        node.taints.push_back({taint["key"].string(), taint["value"].string(), taint["effect"].string()});
    for (const JsonValue &label : checked["metadata"]["labels"].members())
        node.labels.insert(shared(fromUtf8(label.key())), shared(label));
    return node;
}

DeviceSliceRecord Decoder::deviceSlice(const JsonValue &object)
{
    static const QRegularExpression accelerator(u"gpu|tpu|npu|gaudi|neuron"_s);
    DeviceSliceRecord slice;
    const JsonValue spec = identify(object, slice)["spec"];
    slice.node = shared(spec["nodeName"]);
    slice.hasAccelerators = spec["driver"].string().contains(accelerator);
    return slice;
}

OwnedRecord Decoder::owned(const JsonValue &object)
{
    OwnedRecord service;
    service.owner = ownerOf(identify(object, service)["metadata"]);
    return service;
}

} // namespace batchscope
