#include "models/demo/queueobjects.h"

#include <QJsonArray>

namespace batchscope::demo {
namespace {

struct Use {
    int gpus = 0;
    int cores = 0;
    QJsonArray waiting; ///< As the visibility API lists them.
    int admitted = 0;
};

QJsonObject queue(const QString &namespaceName, const QString &name, const QJsonObject &spec,
                  const QJsonObject &status = {})
{
    return {{u"metadata"_s, QJsonObject{{u"name"_s, name}, {u"namespace"_s, namespaceName}}},
            {u"spec"_s, spec},
            {u"status"_s, status}};
}

Resource kueueResource(const QString &plural, bool namespaced = false)
{
    return {u"kueue.x-k8s.io"_s, plural, u"v1beta2"_s, namespaced};
}

/// A team without GPUs has quota for CPU instead.
void publishClusterQueue(ObjectApi &api, const QString &team, int gpus, const Use &use)
{
    static const QStringList ofProduct{u"vision"_s,
                                       u"search"_s,
                                       u"machine-translation"_s,
                                       u"recommendations-and-personalization"_s,
                                       u"autonomous-driving-perception"_s,
                                       u"trust-and-safety-evaluation"_s};
    constexpr int coresOfTeam = 192;
    const QString cohort = gpus == 0                  ? u"data-platform"_s
                           : ofProduct.contains(team) ? u"product"_s
                                                      : u"research"_s;
    const QString flavor = gpus > 0 ? u"reserved"_s : u"general"_s;
    const int nominal = gpus > 0 ? gpus : coresOfTeam;
    const int used = gpus > 0 ? use.gpus : use.cores;
    const auto inFlavor = [&](QJsonObject amounts) {
        amounts.insert(u"name", gpus > 0 ? u"nvidia.com/gpu"_s : u"cpu"_s);
        return QJsonArray{QJsonObject{{u"name"_s, flavor}, {u"resources"_s, QJsonArray{amounts}}}};
    };
    api.put(kueueResource(u"resourceflavors"_s), queue({}, flavor, {}));
    api.put(kueueResource(u"cohorts"_s), queue({}, cohort, {{u"parentName"_s, u"company"_s}}));
    api.put(kueueResource(u"localqueues"_s, true), queue(team, u"main"_s, {{u"clusterQueue"_s, team}}));
    api.put(kueueResource(u"clusterqueues"_s),
            queue({}, team,
                  {{u"cohortName"_s, cohort},
                   {u"namespaceSelector"_s, QJsonObject()},
                   {u"resourceGroups"_s,
                    QJsonArray{QJsonObject{{u"flavors"_s, inFlavor({{u"nominalQuota"_s, nominal}})}}}}},
                  {{u"pendingWorkloads"_s, use.waiting.size()},
                   {u"admittedWorkloads"_s, use.admitted},
                   {u"flavorsUsage"_s,
                    inFlavor({{u"total"_s, used}, {u"borrowed"_s, std::max(used - nominal, 0)}})}}));
}

} // namespace

void publishQueues(ObjectApi &api, const Profile &profile, const std::list<Job> &jobs)
{
    const QString gpu = u"nvidia.com/gpu"_s;

    QMap<QString, Use> teams;
    for (const Job &job : jobs) {
        const bool isVolcano = job.habit->kind == Kind::VolcanoJob;
        if (!job.queued && !isVolcano)
            continue;
        Use &use = teams[isVolcano ? QString() : job.habit->team];
        if (job.phase == Phase::Waiting && !job.holdsQuota()) {
            use.waiting.append(QJsonObject{
                {u"metadata"_s, QJsonObject{{u"name"_s, job.name}, {u"namespace"_s, job.habit->team}}},
                {u"positionInClusterQueue"_s, use.waiting.size()}});
        }
        use.admitted += job.holdsQuota() ? 1 : 0;
        use.gpus += job.holdsQuota() ? job.gpus() : 0;
        use.cores += job.holdsQuota() ? job.pods * job.habit->coresPerPod : 0;
    }

    const QMap<QString, int> quotas = profile.gpuQuotas();
    for (const auto &[team, nominal] : quotas.asKeyValueRange()) {
        const Use use = teams.value(team);
        if (team.isEmpty()) {
            api.put({u"scheduling.volcano.sh"_s, u"queues"_s, u"v1beta1"_s, false},
                    queue({}, u"default"_s, {{u"capability"_s, QJsonObject{{gpu, nominal}}}},
                          {{u"allocated"_s, QJsonObject{{gpu, use.gpus}}}}));
            continue;
        }

        api.put(
            {u"visibility.kueue.x-k8s.io"_s, u"clusterqueues/"_s + team, u"v1beta2"_s, false},
            {{u"metadata"_s, QJsonObject{{u"name"_s, u"pendingworkloads"_s}}}, {u"items"_s, use.waiting}});
        publishClusterQueue(api, team, nominal, use);
    }
}

} // namespace batchscope::demo
