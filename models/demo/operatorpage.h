#pragma once

#include "models/demo/simulation.h"

#include <QMap>

#include <mutex>

namespace batchscope::demo {

/// The /metrics page of a Training Operator that watches the simulation, and miscounts as the real one does.
class OperatorPage
{
public:
    static constexpr auto path = "/api/v1/namespaces/kubeflow/pods/training-operator:8080/proxy/metrics";

    void note(const Job &job);
    QByteArray text() const;

private:
    mutable std::mutex m_mutex;
    QMap<QString, double> m_series;
    QRandomGenerator m_random{1};
};

} // namespace batchscope::demo
