#include "models/demo/manifests.h"

#include "models/demo/stories.h"

#include <QJsonArray>

#include <cmath>

namespace batchscope::demo {
namespace {

Resource podResource()
{
    return {{}, u"pods"_s, u"v1"_s};
}

Resource serviceResource()
{
    return {{}, u"services"_s, u"v1"_s};
}

Resource workloadResource()
{
    return {u"kueue.x-k8s.io"_s, u"workloads"_s, u"v1beta2"_s};
}

Resource podGroupResource()
{
    return {u"scheduling.volcano.sh"_s, u"podgroups"_s, u"v1beta1"_s};
}

struct KindFacts {
    QString kind;
    Resource resource;
    QString replicaSpecs; ///< For Kubeflow's kinds.
};

KindFacts factsOf(Kind kind)
{
    const auto kubeflow = [](const QString &name, const QString &prefix, const QString &version) {
        return KindFacts{
            name, {u"kubeflow.org"_s, name.toLower() + u's', version}, prefix + u"ReplicaSpecs"_s};
    };
    switch (kind) {
    case Kind::Job:
        break;
    case Kind::PyTorchJob:
        return kubeflow(u"PyTorchJob"_s, u"pytorch"_s, u"v1"_s);
    case Kind::TFJob:
        return kubeflow(u"TFJob"_s, u"tf"_s, u"v1"_s);
    case Kind::XGBoostJob:
        return kubeflow(u"XGBoostJob"_s, u"xgb"_s, u"v1"_s);
    case Kind::MPIJob:
        return kubeflow(u"MPIJob"_s, u"mpi"_s, u"v2beta1"_s);
    case Kind::JobSet:
        return {u"JobSet"_s, {u"jobset.x-k8s.io"_s, u"jobsets"_s, u"v1alpha2"_s}};
    case Kind::RayJob:
        return {u"RayJob"_s, {u"ray.io"_s, u"rayjobs"_s, u"v1"_s}};
    case Kind::VolcanoJob:
        return {u"Job"_s, {u"batch.volcano.sh"_s, u"jobs"_s, u"v1alpha1"_s}};
    }
    return {u"Job"_s, {u"batch"_s, u"jobs"_s, u"v1"_s}};
}

/// {"a": {"b": value}} for "a.b".
QJsonObject nested(const QString &path, const QJsonValue &value)
{
    const QString rest = path.section(u'.', 1);
    return {{path.section(u'.', 0, 0), rest.isEmpty() ? value : QJsonValue(nested(rest, value))}};
}

QJsonObject with(QJsonObject object, const QString &key, const QJsonValue &value)
{
    object.insert(key, value);
    return object;
}

QJsonObject named(const QString &namespaceName, const QString &name, const QString &role)
{
    return {{u"name"_s, name}, {u"namespace"_s, namespaceName}, {u"uid"_s, QString(role + u'-' + name)}};
}

QJsonObject manifest(const QJsonObject &metadata, const QJsonObject &spec, const QJsonObject &status = {})
{
    return {{u"metadata"_s, metadata}, {u"spec"_s, spec}, {u"status"_s, status}};
}

QJsonObject conditionStatus(const QString &type, bool holds = true, std::optional<Timestamp> since = {})
{
    return {{u"conditions"_s,
             QJsonArray{QJsonObject{{u"type"_s, type},
                                    {u"status"_s, holds ? u"True"_s : u"False"_s},
                                    {u"lastTransitionTime"_s, since ? toRfc3339(*since) : QJsonValue()}}}}};
}

QJsonObject resourceList(int cores, int memoryGiB, int gpus)
{
    const QJsonObject list{{u"cpu"_s, QString::number(cores)}, {u"memory"_s, u"%1Gi"_s.arg(memoryGiB)}};
    return gpus > 0 ? with(list, u"nvidia.com/gpu"_s, QString::number(gpus)) : list;
}

QJsonObject podSpec(const Habit &habit)
{
    const QJsonObject requests =
        resourceList(habit.coresPerPod, habit.coresPerPod * gibPerCore, habit.gpusPerPod);
    const QJsonObject resources{{u"requests"_s, requests}, {u"limits"_s, requests}};
    const QJsonObject spec{
        {u"containers"_s, QJsonArray{with(nested(u"resources"_s, resources), u"name"_s, u"main"_s)}}};
    return habit.gpusPerPod > 0
               ? with(spec, u"tolerations"_s,
                      QJsonArray{QJsonObject{{u"key"_s, u"nvidia.com/gpu"_s}, {u"operator"_s, u"Exists"_s}}})
               : spec;
}

QJsonObject podSet(const Job &job, const QString &countKey)
{
    return with(nested(u"template.spec"_s, podSpec(*job.habit)), countKey, job.pods);
}

QJsonObject jobSpec(const Job &job)
{
    const bool held =
        job.phase == Phase::Paused || (job.phase == Phase::Waiting && job.queued && !job.isUnplaceable);
    const QJsonObject replicas = podSet(job, u"replicas"_s);
    switch (job.habit->kind) {
    case Kind::Job:
        return with(podSet(job, u"parallelism"_s), u"suspend"_s, held);
    case Kind::JobSet:
        return {{u"replicatedJobs"_s, QJsonArray{nested(u"template.spec"_s, podSet(job, u"parallelism"_s))}},
                {u"suspend"_s, held}};
    case Kind::RayJob:
        return {{u"rayClusterSpec"_s, QJsonObject{{u"headGroupSpec"_s, replicas},
                                                  {u"workerGroupSpecs"_s,
                                                   QJsonArray{with(replicas, u"replicas"_s, job.pods - 1)}}}},
                {u"submissionMode"_s, u"HTTPMode"_s},
                {u"suspend"_s, held}};
    case Kind::VolcanoJob:
        return {{u"tasks"_s, QJsonArray{replicas}}, {u"queue"_s, u"default"_s}};
    default:
        return with(nested(u"runPolicy.suspend"_s, held), factsOf(job.habit->kind).replicaSpecs,
                    nested(u"Worker"_s, replicas));
    }
}

QJsonObject jobStatus(const Job &job)
{
    const auto word = [&](const QString &running, const QString &succeeded, const QString &failed) {
        return job.phase == Phase::Running ? running : job.phase == Phase::Succeeded ? succeeded : failed;
    };
    if (job.habit->kind == Kind::VolcanoJob && job.phase == Phase::Paused)
        return nested(u"state.phase"_s, u"Aborted"_s);
    if (job.phase < Phase::Running)
        return {};
    switch (job.habit->kind) {
    case Kind::Job:
    case Kind::JobSet:
        if (job.phase == Phase::Running)
            return {};
        return conditionStatus(
            word({}, job.habit->kind == Kind::Job ? u"Complete"_s : u"Completed"_s, u"Failed"_s), true,
            job.phaseBegan);
    case Kind::RayJob:
        return {{u"jobDeploymentStatus"_s, word(u"Running"_s, u"Complete"_s, u"Failed"_s)},
                {u"jobStatus"_s, word(u"RUNNING"_s, u"SUCCEEDED"_s, u"FAILED"_s)},
                {u"endTime"_s, job.phase == Phase::Running ? QJsonValue() : toRfc3339(job.phaseBegan)}};
    case Kind::VolcanoJob:
        return nested(u"state"_s, QJsonObject{{u"phase"_s, word(u"Running"_s, u"Completed"_s, u"Failed"_s)},
                                              {u"lastTransitionTime"_s, toRfc3339(job.phaseBegan)}});
    default:
        return conditionStatus(word(u"Running"_s, u"Succeeded"_s, u"Failed"_s), true, job.phaseBegan);
    }
}

QJsonObject ownedBy(const Job &job, const QString &name, const QString &role)
{
    const KindFacts facts = factsOf(job.habit->kind);
    const QJsonObject owner{{u"apiVersion"_s, QString(facts.resource.group + u'/' + facts.resource.version)},
                            {u"kind"_s, facts.kind},
                            {u"name"_s, job.name},
                            {u"uid"_s, QString(u"job-"_s + job.name)},
                            {u"controller"_s, true}};
    return with(with(named(job.habit->team, name, role), u"ownerReferences"_s, QJsonArray{owner}),
                u"creationTimestamp"_s,
                toRfc3339(role == u"pod" ? job.placed.value_or(job.created) : job.created));
}

void publishPods(ObjectApi &api, const Job &job)
{
    for (size_t i = 0; i < (job.isUnplaceable ? size_t(job.pods) : job.placement.size()); ++i) {
        const QString name = podNameOf(job, i);
        const bool isUnplaced = i >= job.placement.size();
        if (job.phase > Phase::Running && job.phase != Phase::Failed) {
            api.remove(podResource(), job.habit->team, name);
            continue;
        }
        const QJsonObject unschedulable{{u"type"_s, u"PodScheduled"_s},
                                        {u"status"_s, u"False"_s},
                                        {u"reason"_s, u"Unschedulable"_s},
                                        {u"message"_s, u"No node has room for the pod"_s}};
        const QJsonObject status =
            job.phase == Phase::Failed ? statusOfFailedPod(job, i)
            : isUnplaced
                ? QJsonObject{{u"phase"_s, u"Pending"_s}, {u"conditions"_s, QJsonArray{unschedulable}}}
                : QJsonObject{{u"phase"_s, job.phase == Phase::Starting ? u"Pending"_s : u"Running"_s},
                              {u"startTime"_s, toRfc3339(job.placed.value_or(job.created))}};
        api.put(podResource(), manifest(ownedBy(job, name, u"pod"_s),
                                        with(podSpec(*job.habit), u"nodeName"_s,
                                             isUnplaced ? QString() : job.placement[i]->name),
                                        status));
    }
}

QJsonObject admissionOf(const Job &job)
{
    const bool hasGpus = job.gpus() > 0;
    const QString resource = hasGpus ? u"nvidia.com/gpu"_s : u"cpu"_s;
    const QJsonObject assignment{
        {u"flavors"_s, QJsonObject{{resource, hasGpus ? u"reserved"_s : u"general"_s}}},
        {u"resourceUsage"_s,
         QJsonObject{{resource, QString::number(hasGpus ? job.gpus() : job.pods * job.habit->coresPerPod)}}}};
    return {{u"clusterQueue"_s, job.habit->team}, {u"podSetAssignments"_s, QJsonArray{assignment}}};
}

void publishQueueing(ObjectApi &api, const Job &job)
{
    const bool waits = job.phase < Phase::Starting && !job.isUnplaceable;
    if (job.habit->kind == Kind::VolcanoJob) {
        api.put(podGroupResource(), manifest(ownedBy(job, job.name, u"group"_s),
                                             {{u"queue"_s, u"default"_s}, {u"minMember"_s, job.pods}},
                                             {{u"phase"_s, waits ? u"Pending"_s : u"Running"_s}}));
    } else if (job.queued) {
        const QJsonObject spec{{u"queueName"_s, u"main"_s},
                               {u"active"_s, job.phase != Phase::Paused},
                               {u"podSets"_s, QJsonArray{podSet(job, u"count"_s)}}};
        const QJsonObject status = conditionStatus(job.phase > Phase::Running ? u"Finished"_s : u"Admitted"_s,
                                                   !waits, job.placed.value_or(job.created));
        api.put(workloadResource(),
                manifest(ownedBy(job, job.name, u"workload"_s), spec,
                         job.holdsQuota() ? with(status, u"admission"_s, admissionOf(job)) : status));
    }
}

void publishVolcano(ObjectApi &api)
{
    const QString configuration =
        u"{actions: 'enqueue, allocate, backfill', metrics: {type: prometheus_adaptor}, tiers: [{plugins: ["
        u"{name: gang}, {name: overcommit}, {name: proportion}, {name: usage, arguments: {thresholds: {cpu: 80, mem: 80}}}]}]}"_s;
    api.install(podGroupResource());
    api.put({{}, u"configmaps"_s, u"v1"_s},
            {{u"metadata"_s, named(u"volcano-system"_s, u"volcano-scheduler-configmap"_s, u"config"_s)},
             {u"data"_s, QJsonObject{{u"volcano-scheduler.conf"_s, configuration}}}});
}

void publishKueue(ObjectApi &api, const Profile &profile)
{
    const QString home = u"kueue-system"_s;
    const QString configMap = u"kueue-manager-config"_s;
    const QString key = u"controller_manager_config.yaml"_s;
    const QJsonObject manager{
        {u"name"_s, u"manager"_s},
        {u"image"_s, QString(u"kueue:"_s + profile.kueueVersion)},
        {u"args"_s, QJsonArray{QString(u"--config=/etc/kueue/"_s + key)}},
        {u"volumeMounts"_s,
         QJsonArray{QJsonObject{{u"name"_s, u"config"_s}, {u"mountPath"_s, u"/etc/kueue"_s}}}}};
    const QJsonObject pod{
        {u"containers"_s, QJsonArray{manager}},
        {u"volumes"_s, QJsonArray{with(nested(u"configMap.name"_s, configMap), u"name"_s, u"config"_s)}}};

    const QString configuration =
        u"{integrations: {frameworks: [%1]}, resources: {quotaCheckStrategy: IgnoreUndeclared}}"_s;

    api.install(workloadResource());
    api.put({u"apps"_s, u"deployments"_s, u"v1"_s},
            manifest(named(home, u"kueue-controller-manager"_s, u"deployment"_s),
                     nested(u"template.spec"_s, pod)));
    api.put({{}, u"configmaps"_s, u"v1"_s},
            {{u"metadata"_s, named(home, configMap, u"config"_s)},
             {u"data"_s, QJsonObject{{key, configuration.arg(profile.enabledIntegrations.join(u", "))}}}});
}

} // namespace

void publishCluster(ObjectApi &api, const Profile &profile, const std::vector<Node> &nodes, Timestamp now)
{
    api.install(podResource());
    for (const Habit &habit : profile.habits) {
        api.install(factsOf(habit.kind).resource);
        if (habit.kind == Kind::VolcanoJob)
            publishVolcano(api);
    }
    api.install(serviceResource());
    api.install({{}, u"namespaces"_s, u"v1"_s, false});
    api.install({u"scheduling.k8s.io"_s, u"priorityclasses"_s, u"v1"_s, false});
    api.install({{}, u"events"_s, u"v1"_s});
    api.install({u"apps"_s, u"statefulsets"_s, u"v1"_s});
    if (!profile.enabledIntegrations.isEmpty()) {
        publishKueue(api, profile);
        const QJsonObject labels{{u"control-plane"_s, u"kubeflow-training-operator"_s}};
        api.put(podResource(),
                manifest(with(named(u"kubeflow"_s, u"training-operator"_s, u"pod"_s), u"labels"_s, labels),
                         {}, {{u"phase"_s, u"Running"_s}}));
    }

    for (int index = 0; const Node &node : nodes) {
        const Pool &pool = *node.pool;
        QJsonObject labels{{u"karpenter.sh/nodepool"_s, pool.name},
                           {u"topology.kubernetes.io/zone"_s, u"zone-%1"_s.arg(QChar(u'a' + index++ % 3))}};
        if (pool.gpus > 0)
            labels.insert(u"nvidia.com/gpu.product", pool.gpuModel());
        QJsonArray taints;
        if (pool.gpus > 0)
            taints.append(QJsonObject{{u"key"_s, u"nvidia.com/gpu"_s}, {u"effect"_s, u"NoSchedule"_s}});
        api.put({{}, u"nodes"_s, u"v1"_s, false},
                manifest(with(named({}, node.name, u"node"_s), u"labels"_s, labels),
                         {{u"unschedulable"_s, node.cordoned}, {u"taints"_s, taints}},
                         with(conditionStatus(u"Ready"_s, node.ready, now - (node.ready ? 9 * 24h : 47min)),
                              u"allocatable"_s, resourceList(pool.cores, pool.memoryGiB, pool.gpus))));
    }
}

void publishJob(ObjectApi &api, const Job &job)
{
    const Resource resource = factsOf(job.habit->kind).resource;
    if (job.phase == Phase::Deleted) {
        api.remove(resource, job.habit->team, job.name);
        if (job.queued || job.habit->kind == Kind::VolcanoJob)
            api.remove(job.queued ? workloadResource() : podGroupResource(), job.habit->team, job.name);
    } else {
        QJsonObject metadata =
            with(named(job.habit->team, job.name, u"job"_s), u"creationTimestamp"_s, toRfc3339(job.created));
        if (job.queued)
            metadata.insert(u"labels", QJsonObject{{u"kueue.x-k8s.io/queue-name"_s, u"main"_s}});
        if (const QString owner = ownerOfJob(job.habit->team, job.name); !owner.isEmpty())
            metadata.insert(u"annotations", QJsonObject{{u"owner"_s, owner}});
        publishQueueing(api, job);
        const QJsonValue started = job.placed ? toRfc3339(*job.placed) : QJsonValue();
        api.put(resource,
                with(manifest(metadata, jobSpec(job), with(jobStatus(job), u"startTime"_s, started)),
                     u"kind"_s, factsOf(job.habit->kind).kind));
    }
    publishPods(api, job);
    if (job.phase == Phase::Deleted)
        api.remove(serviceResource(), job.habit->team, job.name);
    else if (!operatorWordFor(job.habit->kind).isEmpty())
        api.put(serviceResource(), manifest(ownedBy(job, job.name, u"service"_s), {}));
}

QString podNameOf(const Job &job, size_t index)
{
    return job.name + u"-worker-"_s + QString::number(index);
}

Resource resourceOf(Kind kind)
{
    return factsOf(kind).resource;
}

QString operatorWordFor(Kind kind)
{
    return kind == Kind::PyTorchJob   ? u"pytorch"_s
           : kind == Kind::TFJob      ? u"tensorflow"_s
           : kind == Kind::XGBoostJob ? u"xgboost"_s
                                      : QString();
}

QString controllerOf(Kind kind)
{
    return factsOf(kind).kind.toLower() + u"-controller"_s;
}

double operatorMiscount(const QString &event)
{
    static const QMap<QString, double> factors{
        {u"successful"_s, 1.3}, {u"failed"_s, 0.4}, {u"restarted"_s, 2}};
    return factors.value(event, 1);
}

} // namespace batchscope::demo
