#include "models/readers/autoscalerpoller.h"

#include "models/cluster/autoscalerdecoders.h"

namespace batchscope {

AutoscalerPoller::AutoscalerPoller(const ReadEnvironment &environment, Snapshot &snapshot)
    : Poller(environment,
             {.name = sources::autoscalerStatus,
              .purpose = tr("Whether the Cluster Autoscaler's nodes are coming"),
              .permission = tr("get the ConfigMap kube-system/cluster-autoscaler-status"),
              .optional = true},
             environment.pacing.configurationEvery),
      m_snapshot(snapshot)
{
}

void AutoscalerPoller::read()
{
    const QString path =
        Resource{{}, u"configmaps"_s, u"v1"_s}.path(u"kube-system"_s) + u'/' + sources::autoscalerStatus;
    get({path}, [this](const Result<JsonValue> &map, const ApiResponse &) {
        if (map)
            m_snapshot.autoscalers.nodeGroups = decodeNodeGroups(*map);
        if (!map && map.error().kind == ErrorKind::NotFound)
            finishReading(
                fail(ErrorKind::NotFound, tr("No Cluster Autoscaler keeps its status in kube-system.")));
        else
            finishReading(map.map([](const JsonValue &) {}));
    });
}

bool AutoscalerPoller::discardAfter(const Error & /*error*/)
{
    m_snapshot.autoscalers.nodeGroups.clear();
    return true;
}

} // namespace batchscope
