#pragma once

#include "models/analysis/jobdetail.h"
#include "models/api/link.h"
#include "models/api/pacedgets.h"
#include "models/api/resource.h"
#include "models/api/watcher.h"
#include "models/cluster/objectname.h"
#include "models/cluster/snapshot.h"
#include "models/jobs/jobindex.h"
#include "models/metrics/storeclient.h"
#include "models/nodes/nodedetail.h"
#include "models/nodes/podusage.h"
#include "models/nodes/rebalance.h"
#include "models/support/settings.h"

namespace batchscope {

/// Fetches what is needed only when the operator asks: a job's events, pods' usage, an object's YAML, and the
/// test of a metrics store. A new request cancels the previous request of the same kind, whose callback is
/// then never called.
class Lookups
{
public:
    template <typename Answer>
    using Done = std::function<void(const Answer &)>;

    Lookups(const ReadEnvironment &environment, const Snapshot &snapshot, CurrentJobs jobs, const Link &link);

    void describeJob(const Uid &job, const Done<JobDetail> &done);
    void readManifest(const Result<Resource> &resource, const ObjectName &object,
                      const Done<Result<QString>> &done);
    void describeNode(const QString &node, const Done<NodeDetail> &done);
    void previewRebalance(const LoadRules &rules, const Done<Rebalance> &done);

    /// Queries a metrics store as a context with these settings would, and says in sentences what it found.
    /// If `token` is not empty, it replaces the token of the settings.
    void testStore(const PrometheusSettings &settings, const QString &token,
                   const Done<Result<QString>> &done);

private:
    std::unique_ptr<PacedGets> fetchUsage(const QStringList &nodes, const Done<PodUsage> &done);

    const ReadEnvironment &m_environment;
    const Snapshot &m_snapshot;
    CurrentJobs m_jobs;
    const Link &m_link;
    std::unique_ptr<ApiCall> m_events;
    std::unique_ptr<ApiCall> m_manifest;
    std::unique_ptr<PacedGets> m_nodeUsage;
    std::unique_ptr<PacedGets> m_previewUsage;
    std::unique_ptr<StoreClient> m_testedStore;
    std::unique_ptr<ApiCall> m_storeTest;
};

} // namespace batchscope
