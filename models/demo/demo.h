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

#include <map>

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
    Trends trendsOf(const QString &context, Timestamp now) const;
    JobMemory memoryOf(const QString &context, Timestamp now) const;
    static PastFailures failuresOf(const QString &context, TimeRange range, Timestamp now);
    static Recollection recollectionOf(const QString &context, Timestamp now);
    static UsageRows usageOf(const QString &context, Timestamp now);
    static AdoptionRows adoptionOf(const QString &context, const Period &period,
                                   const QStringList &namespaces, Timestamp now);

    static Board sampleBoard();

private:
    class SimulatedCluster;

    std::map<std::string, std::unique_ptr<SimulatedCluster>> m_clusters;
    std::unique_ptr<HttpServer> m_server;
};

} // namespace batchscope
