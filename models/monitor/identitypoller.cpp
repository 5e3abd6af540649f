#include "models/monitor/identitypoller.h"

namespace batchscope {

IdentityPoller::IdentityPoller(const ReadEnvironment &environment, Snapshot &snapshot)
    : Poller(environment,
             {.name = u"namespaces"_s,
              .purpose = tr("Which contexts are one cluster"),
              .permission = tr("get the namespace kube-system"),
              .optional = true},
             1h),
      m_snapshot(snapshot)
{
}

void IdentityPoller::read()
{
    get({u"/api/v1/namespaces/kube-system"_s}, [this](const Result<JsonValue> &object, const ApiResponse &) {
        finishReading(object.map(
            [this](const JsonValue &system) { m_snapshot.clusterId = system["metadata"]["uid"].string(); }));
    });
}

} // namespace batchscope
