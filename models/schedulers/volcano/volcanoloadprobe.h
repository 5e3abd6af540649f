#pragma once

#include "models/api/discovery.h"
#include "models/readers/prometheus.h"
#include "models/schedulers/volcano/volcanoconfig.h"

namespace batchscope {

/// Checks whether the metrics source of Volcano's load-aware plugins has data. It asks only the custom
/// metrics API and the context's own Prometheus, and never an address that the configuration names.
class VolcanoLoadProbe
{
public:
    using Done = std::function<void(const LoadEvidence &)>;

    /// `prometheus` may be null.
    VolcanoLoadProbe(ApiClient &client, Prometheus *prometheus) : m_client(client), m_prometheus(prometheus)
    {
    }

    /// Looks up the path of the custom metrics API. Returns whether the path has changed.
    bool locate(const Discovery &discovery);
    /// `home` is the scheduler's namespace. `done` may run at once.
    void probe(const VolcanoConfig &config, const QString &home, const Done &done);
    void cancel() { m_call.reset(); }

private:
    /// Asks for CPU in step 0, and for memory in step 1. `nodes` are the nodes that had data in the earlier
    /// step.
    void ask(size_t step, const QSet<QString> &nodes, const Done &done);

    ApiClient &m_client;
    Prometheus *m_prometheus;
    QString m_adapterPath; ///< Empty where no custom metrics API is served.
    bool m_asksAdapter = false;
    std::unique_ptr<ApiCall> m_call;
};

} // namespace batchscope
