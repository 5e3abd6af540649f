#include "models/cluster/decoders.h"

#include "models/cluster/jobrules.h"
#include "models/cluster/requests.h"

namespace batchscope {
namespace {

using namespace std::string_view_literals;

constexpr std::array poolLabels{"karpenter.sh/nodepool"sv, "cloud.google.com/gke-nodepool"sv,
                                "eks.amazonaws.com/nodegroup"sv, "kubernetes.azure.com/agentpool"sv,
                                "node.kubernetes.io/instance-type"sv};
constexpr auto queueLabel = "kueue.x-k8s.io/queue-name"sv;

QByteArray bytesOf(const JsonValue &value)
{
    const std::string_view text = value.text();
    return {text.data(), qsizetype(text.size())};
}

Admission admissionOf(const JsonValue &workload)
{
    // A finished Workload goes on saying Admitted, so the order matters.
    if (trueCondition(workload, "Finished").exists())
        return Admission::Finished;
    if (workload["spec"]["active"].boolean() == false)
        return Admission::Deactivated;
    return trueCondition(workload, "Admitted").exists() ? Admission::Admitted : Admission::Waiting;
}

std::optional<Timestamp> trueSince(const JsonValue &object, std::string_view condition)
{
    return trueCondition(object, condition)["lastTransitionTime"].time();
}

void readTimeline(JobRecord &job, const JsonValue &object, const StateRule *rule)
{
    const Framework &framework = *job.framework;
    job.started = framework.started.first(object).time();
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

} // namespace

Uid uidOf(const JsonValue &object)
{
    const JsonValue metadata = object["metadata"];
    if (metadata["name"].text().empty())
        return {};
    const Uid uid = bytesOf(metadata["uid"]);
    return uid.isEmpty() ? Uid(bytesOf(metadata["namespace"]) + '/' + bytesOf(metadata["name"])) : uid;
}

Decoder::Decoder(const Catalogue &catalogue, std::vector<TargetRule> targetRules)
    : m_catalogue(catalogue), m_targetRules(std::move(targetRules))
{
    for (const Framework &framework : catalogue.frameworks) {
        if (!framework.podLabel.empty() && std::ranges::count(m_podLabels, framework.podLabel) == 0)
            m_podLabels.push_back(framework.podLabel);
    }
}

QString Decoder::shared(const JsonValue &value)
{
    // Nodes come and go for as long as the window is open.
    constexpr qsizetype mostTexts = 50'000;
    if (m_texts.size() > mostTexts)
        m_texts.clear();
    return *m_texts.insert(value.string());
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

JobRecord Decoder::job(const JsonValue &object, const Framework &framework)
{
    JobRecord job;
    const JsonValue checked = identify(object, job);
    const JsonValue metadata = checked["metadata"];
    job.framework = &framework;
    job.owner = ownerOf(metadata);
    const JsonValue queue = metadata["labels"][queueLabel];
    job.kueueQueue = shared(queue.exists() ? queue : metadata["annotations"][queueLabel]);
    job.ownQueue = shared(framework.queue.first(checked));
    job.podLabelValue =
        framework.podLabelValue.isEmpty() ? job.name : framework.podLabelValue.first(checked).string();

    // Apart, so that a bad template does not cost the state, nor a bad status the size.
    QString stateProblem;
    QString sizeProblem;
    const StateRule *rule = ruleFor(object.reportingTo(&stateProblem), framework);
    const JobState state = rule ? rule->state : JobState::Pending;
    const std::optional<qint64> gpus = gpusByRules(object.reportingTo(&sizeProblem), framework.pods);
    job.ownState = stateProblem.isEmpty() ? state : JobState::Unknown;
    job.gpus = sizeProblem.isEmpty() ? gpus : std::nullopt;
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
        if (std::ranges::find(m_podLabels, label.key()) != m_podLabels.end())
            pod.lineage.jobLabels.append(fromUtf8(label.key()) + u'=' + label.string());
    }
    pod.node = shared(spec["nodeName"]);
    const std::string_view phase = status["phase"].text();
    pod.phase = phase == "Running"                          ? PodPhase::Running
                : phase == "Succeeded" || phase == "Failed" ? PodPhase::Ended
                                                            : PodPhase::Pending;
    pod.requests = effectiveRequests(spec, status);

    // Unchecked, since a bad time says nothing against the requests.
    pod.started = object["status"]["startTime"].time();
    pod.failed = phase == "Failed";
    for (const JsonValue &container :
         pod.failed ? object["status"]["containerStatuses"].items() : std::vector<JsonValue>())
        pod.ended = std::max(pod.ended, container["state"]["terminated"]["finishedAt"].time());
    if (const auto target = pod.phase == PodPhase::Running ? targetIn(object, m_targetRules) : std::nullopt)
        pod.scrapeTarget = std::make_shared<const ScrapeTarget>(*target);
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
    const JsonValue allocatable = status["allocatable"];
    node.cpu = allocatable["cpu"].quantity();
    node.memory = allocatable["memory"].quantity();
    node.gpus = allocatable.isObject() ? gpusIn(allocatable) : std::nullopt;
    for (const JsonValue &condition : status["conditions"].items()) {
        if (condition["type"].text() == "Ready")
            node.ready = condition["status"].text() == "True";
    }
    node.cordoned = checked["spec"]["unschedulable"].boolean() == true;
    for (const JsonValue &taint : checked["spec"]["taints"].items())
        node.taints.append(taint["key"].string() + u':' + taint["effect"].string());
    return node;
}

WorkloadRecord Decoder::workload(const JsonValue &object)
{
    static const std::vector<PodSetRule> podSets{
        {FieldPath(u"spec.podSets[]"_s), FieldPath(u"template"_s), {{FieldPath(u"count"_s)}}}};

    WorkloadRecord workload;
    const JsonValue checked = identify(object, workload);
    for (const JsonValue &reference : checked["metadata"]["ownerReferences"].items())
        workload.owners.append(bytesOf(reference["uid"]));
    workload.queue = shared(checked["spec"]["queueName"]);
    const Admission admission = admissionOf(checked);
    workload.admission = workload.problem.isEmpty() ? admission : Admission::Unknown;
    const std::optional<qint64> gpus = gpusByRules(checked, podSets);
    workload.gpus = workload.problem.isEmpty() ? gpus : std::nullopt;
    workload.admittedAt = trueSince(checked, "Admitted");
    workload.evictedAt = trueSince(checked, "Evicted");
    workload.evictionReason = shared(trueCondition(checked, "Evicted")["reason"]);
    workload.queuedAt = std::max(workload.created, trueSince(checked, "Requeued"));
    return workload;
}

ServiceRecord Decoder::service(const JsonValue &object)
{
    ServiceRecord service;
    service.owner = ownerOf(identify(object, service)["metadata"]);
    return service;
}

PodGroupRecord Decoder::podGroup(const JsonValue &object)
{
    PodGroupRecord group;
    const JsonValue checked = identify(object, group);
    group.owner = ownerOf(checked["metadata"]);
    const std::string_view phase = checked["status"]["phase"].text();
    group.waitsInQueue = group.problem.isEmpty() && (phase.empty() || phase == "Pending");
    group.queue = shared(checked["spec"]["queue"]);
    return group;
}

} // namespace batchscope
