#pragma once

#include "models/cluster/trends.h"
#include "models/demo/objectapi.h"
#include "models/demo/simulation.h"

#include <QSet>

namespace batchscope::demo {

/// What metrics-server, DCGM exporter and a metrics adapter would say of the simulation. Safe on any thread.
class Sensors
{
public:
    /// Publishes the exporters' pods, the notebook, the Prometheus Service and the custom metrics API.
    void install(ObjectApi &api, const std::vector<Node> &nodes);
    void sample(ObjectApi &api, const Simulation &simulation, Timestamp now);

    /// The answer to a request for an exporter's page or a custom metric.
    std::optional<QByteArray> answer(const std::string &path) const;
    /// The trends that there would be if the simulation had been watched for a while.
    Trends trends(Timestamp now) const;

private:
    mutable std::mutex m_mutex;
    std::map<std::string, QByteArray> m_answers; ///< By path.
    QHash<QString, LoadWindow::Load> m_loads;
    QHash<Uid, IdleStretch> m_idle;
    QSet<QString> m_sampledPods;
};

} // namespace batchscope::demo
