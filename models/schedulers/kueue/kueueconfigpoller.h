#pragma once

#include "models/api/discovery.h"
#include "models/cluster/snapshot.h"
#include "models/readers/configlocation.h"
#include "models/readers/poller.h"

namespace batchscope {

/// Reads Kueue's configuration into the snapshot. It finds Kueue's Deployment under any name, and then the
/// ConfigMap that the Deployment mounts.
class KueueConfigPoller : public Poller
{
    Q_OBJECT

public:
    KueueConfigPoller(const ReadEnvironment &environment, SchedulerState &state);

    void locate(const Result<Discovery> &discovery);
    Source source() const override;

private:
    void read() override;
    bool discardAfter(const Error &error) override;
    void findNamespace(const Error &clusterWideFailure);
    void findDeployment(const QString &inNamespace, const std::optional<Error> &earlierFailure);
    void readConfigMap(const ConfigLocation &location);
    void store(const QByteArray &yaml, const QString &origin, const QString &ownNamespace);

    SchedulerState &m_state;
    std::optional<Result<void>> m_installed;
};

} // namespace batchscope
