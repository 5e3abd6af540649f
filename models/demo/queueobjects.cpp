#include "models/demo/queueobjects.h"

#include <QJsonArray>

namespace batchscope::demo {
namespace {

struct Use {
    int gpus = 0;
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

QJsonArray inFlavor(const QJsonObject &gpu, const QJsonObject &cpu = {})
{
    return {QJsonObject{{u"name"_s, u"gpu"_s},
                        {u"resources"_s, cpu.isEmpty() ? QJsonArray{gpu} : QJsonArray{gpu, cpu}}}};
}

} // namespace

void publishQueues(ObjectApi &api, const Profile &profile, const std::list<Job> &jobs)
{
    const QString gpu = u"nvidia.com/gpu"_s;
    const auto kueue = [](const QString &plural, bool namespaced) {
        return Resource{u"kueue.x-k8s.io"_s, plural, u"v1beta2"_s, namespaced};
    };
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
        const QJsonArray groups{
            QJsonObject{{u"flavors"_s, inFlavor({{u"name"_s, gpu}, {u"nominalQuota"_s, nominal}})}}};
        api.put(kueue(u"resourceflavors"_s, false), queue({}, u"gpu"_s, {}));
        api.put(
            {u"visibility.kueue.x-k8s.io"_s, u"clusterqueues/"_s + team, u"v1beta2"_s, false},
            {{u"metadata"_s, QJsonObject{{u"name"_s, u"pendingworkloads"_s}}}, {u"items"_s, use.waiting}});
        api.put(kueue(u"localqueues"_s, true), queue(team, team, {{u"clusterQueue"_s, team}}));
        api.put(kueue(u"clusterqueues"_s, false),
                queue({}, team,
                      {{u"cohortName"_s, u"research"_s},
                       {u"namespaceSelector"_s, QJsonObject()},
                       {u"resourceGroups"_s, groups}},
                      {{u"pendingWorkloads"_s, use.waiting.size()},
                       {u"admittedWorkloads"_s, use.admitted},
                       {u"flavorsUsage"_s, inFlavor({{u"name"_s, gpu},
                                                     {u"total"_s, use.gpus},
                                                     {u"borrowed"_s, std::max(use.gpus - nominal, 0)}})}}));
    }
}

} // namespace batchscope::demo
