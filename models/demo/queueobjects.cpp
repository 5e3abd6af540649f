#include "models/demo/queueobjects.h"

#include <QJsonArray>

namespace batchscope::demo {
namespace {

struct Use {
    double share = 0; ///< Of all GPU demand.
    int gpus = 0;
    int pending = 0;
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
    double demand = 0;
    for (const Habit &habit : profile.habits) {
        const double own =
            habit.weight * habit.gpusPerPod * (habit.mostPods + 1) * double(habit.typicalRun / 1min);
        demand += own;
        if (habit.kind == Kind::VolcanoJob ||
            (habit.queuedShare > 0 && !profile.enabledIntegrations.isEmpty()))
            teams[habit.kind == Kind::VolcanoJob ? QString() : habit.team].share += own;
    }
    for (const Job &job : jobs) {
        const bool isVolcano = job.habit->kind == Kind::VolcanoJob;
        if (!job.queued && !isVolcano)
            continue;
        Use &use = teams[isVolcano ? QString() : job.habit->team];
        const bool holds = job.phase == Phase::Starting || job.phase == Phase::Running ||
                           (job.phase == Phase::Waiting && job.isUnplaceable);
        use.pending += job.phase == Phase::Waiting && !holds ? 1 : 0;
        use.admitted += holds ? 1 : 0;
        use.gpus += holds ? job.pods * job.habit->gpusPerPod : 0;
    }
    int physical = 0;
    for (const Pool &pool : profile.pools)
        physical += pool.nodes * pool.gpus;

    for (const auto &[team, use] : teams.asKeyValueRange()) {
        const int nominal = qRound(physical * use.share / demand / 8) * 8;
        if (team.isEmpty()) {
            api.put({u"scheduling.volcano.sh"_s, u"queues"_s, u"v1beta1"_s, false},
                    queue({}, u"default"_s, {{u"deserved"_s, QJsonObject{{gpu, nominal}}}},
                          {{u"allocated"_s, QJsonObject{{gpu, use.gpus}}}}));
            continue;
        }
        const QJsonArray groups{
            QJsonObject{{u"flavors"_s, inFlavor({{u"name"_s, gpu}, {u"nominalQuota"_s, nominal}})}}};
        api.put(kueue(u"resourceflavors"_s, false), queue({}, u"gpu"_s, {}));
        api.put(kueue(u"localqueues"_s, true), queue(team, team, {{u"clusterQueue"_s, team}}));
        api.put(kueue(u"clusterqueues"_s, false),
                queue({}, team, {{u"cohortName"_s, u"research"_s}, {u"resourceGroups"_s, groups}},
                      {{u"pendingWorkloads"_s, use.pending},
                       {u"admittedWorkloads"_s, use.admitted},
                       {u"flavorsUsage"_s, inFlavor({{u"name"_s, gpu},
                                                     {u"total"_s, use.gpus},
                                                     {u"borrowed"_s, std::max(use.gpus - nominal, 0)}})}}));
    }
}

} // namespace batchscope::demo
