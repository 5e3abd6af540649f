#pragma once

#include "models/cluster/trends.h"
#include "models/history/objectevent.h"
#include "models/history/pastjob.h"
#include "models/history/usagerows.h"
#include "models/kubeconfig/context.h"
#include "models/metrics/observation.h"
#include "models/simulation/forecasting.h"
#include "models/support/boards.h"
#include "models/support/httpserver.h"
#include "models/support/prices.h"

#include <deque>
#include <map>
#include <mutex>

namespace batchscope {

/// Simulated clusters, served over loopback HTTP so that the real client reads them. A cluster's simulation
/// starts when the cluster is first asked about.
class Demo
{
public:
    Demo();
    ~Demo();
    Q_DISABLE_COPY_MOVE(Demo)

    /// The first context is the one to open by default.
    std::vector<Context> contexts() const;
    bool serves(const QUrl &server) const;
    static std::vector<Observation> pastOf(const QString &context, Timestamp now);
    /// The events behind the counts that `pastOf` gives up to `end`, for samples that are read at
    /// `resolution`.
    static std::vector<ObjectEvent> eventsOf(const QString &context, const EventQuery &query, Timestamp end,
                                             Duration resolution);
    /// These two take the server URL of one of the demo's contexts.
    Trends trendsOf(const QUrl &server, Timestamp now) const;
    JobMemory memoryOf(const QUrl &server, Timestamp now) const;
    static PastFailures failuresOf(const QString &context, TimeRange range, Timestamp now);
    static Recollection recollectionOf(const QString &context, Timestamp now);
    static UsageRows usageOf(const QString &context, Timestamp now);
    static AdoptionRows adoptionOf(const QString &context, const Period &period,
                                   const QStringList &namespaces, Timestamp now);

    static Board sampleBoard();
    static Prices samplePrices();

    static bool hasRecorded(Timestamp at, Timestamp now);
    /// A context whose cluster stands still at that time.
    Context contextAt(const QString &context, Timestamp at) const;
    /// Passes each deleted job whose name contains `inName` to `take`, the last first, until `take` returns
    /// false.
    static void forEachPastJob(const QString &context, const QString &inName, Timestamp now,
                               const std::function<bool(PastJob)> &take);
    static std::vector<PastJob> pastJobsOf(const QString &context, const PastJobQuery &query, Timestamp now);

private:
    class SimulatedCluster;

    /// Finds a cluster by the first part of a request's path. Null if that names no cluster.
    std::shared_ptr<SimulatedCluster> clusterAt(const std::string &prefix) const;

    Timestamp m_begunAt = systemNow();
    std::map<std::string, std::shared_ptr<SimulatedCluster>> m_clusters;
    mutable std::mutex m_stillMutex;
    /// The last few clusters that stand still for `contextAt`.
    mutable std::deque<std::pair<std::string, std::shared_ptr<SimulatedCluster>>> m_still;
    std::unique_ptr<HttpServer> m_server;
};

} // namespace batchscope
