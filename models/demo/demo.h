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

/// Simulated clusters, served over loopback HTTP so that the real client reads them.
/// A cluster is simulated only while it is asked about.
class Demo
{
public:
    Demo();
    ~Demo();
    Q_DISABLE_COPY_MOVE(Demo)

    /// The first is the one to open.
    std::vector<Context> contexts() const;
    bool serves(const QUrl &server) const;
    static std::vector<Observation> pastOf(const QString &context, Timestamp now);
    /// The events behind `pastOf` that time, for samples that are read at that resolution.
    static std::vector<ObjectEvent> eventsOf(const QString &context, const EventQuery &query, Timestamp end,
                                             Duration resolution);
    /// These two take the server of one of its contexts.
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
    /// The jobs that have been deleted, the last first, until `take` returns false.
    static void forEachPastJob(const QString &context, const QString &inName, Timestamp now,
                               const std::function<bool(PastJob)> &take);
    static std::vector<PastJob> pastJobsOf(const QString &context, const PastJobQuery &query, Timestamp now);

private:
    class SimulatedCluster;

    /// By the first part of a request's path. Null if it names none.
    std::shared_ptr<SimulatedCluster> clusterAt(const std::string &prefix) const;

    Timestamp m_begunAt = systemNow();
    std::map<std::string, std::shared_ptr<SimulatedCluster>> m_clusters;
    mutable std::mutex m_stillMutex;
    mutable std::deque<std::pair<std::string, std::shared_ptr<SimulatedCluster>>>
        m_still; ///< The last few of `contextAt`.
    std::unique_ptr<HttpServer> m_server;
};

} // namespace batchscope
