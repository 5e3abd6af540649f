#pragma once

#include "models/support/clock.h"
#include "models/support/text.h"

namespace batchscope {

enum class SourceState { Loading, Ok, Partial, Absent, Forbidden, LoginRequired, Unavailable, Stale };

/// The key used in reports.
QString keyOf(SourceState state);
/// The text that the window shows.
QString labelOf(SourceState state);

/// How much of something is known.
enum class Coverage { None, Some, All };

/// One thing that we read from a cluster, and how that is going.
struct Source {
    QString name;
    QString purpose; ///< What would be missing without this source.
    SourceState state = SourceState::Loading;
    QString detail;
    QString fix;
    /// When the data was last known to be right. Empty if there is no data, or while a watch keeps the data
    /// current.
    std::optional<Timestamp> readAt;
    Coverage coverage = Coverage::None;
    QStringList namespaces; ///< The namespaces that were read, when the coverage is Some.
    qsizetype misshapen = 0;
    std::optional<double> loadedShare; ///< The share that has loaded so far, if that is known.
    bool notSetUp = false;             ///< The source is optional, and the operator has not set it up.
    bool lacksObjects = false;         ///< Some objects could not be read at all.
    QString missingPermission;         ///< What a role must allow, while the source is forbidden.
    bool isCatchingUp = false;         ///< The data is from before an outage, and a new list is on its way.

    /// Whether the namespace's objects are known. A source that is not installed is known to have no objects.
    bool knows(const QString &inNamespace) const;
    /// The coverage within the namespaces of `filter`, or within the whole cluster if `filter` is empty.
    Coverage coverageOf(const QStringList &filter) const;
    bool isCurrent() const { return state == SourceState::Ok || state == SourceState::Partial; }
    bool hasFailed() const
    {
        return !notSetUp && state != SourceState::Ok && state != SourceState::Absent &&
               state != SourceState::Loading;
    }
    bool operator==(const Source &) const = default;
};

/// Combines the coverage of several sources into that of a list which is made from them.
class CoverageSum
{
public:
    void add(const Source &source, const QStringList &filter)
    {
        const Coverage coverage = source.coverageOf(filter);
        m_anyAnswered |= coverage != Coverage::None && source.state != SourceState::Absent;
        m_anyMissing |= coverage != Coverage::All;
    }

    Coverage total() const
    {
        return !m_anyMissing ? Coverage::All : m_anyAnswered ? Coverage::Some : Coverage::None;
    }

private:
    bool m_anyAnswered = false;
    bool m_anyMissing = false;
};

namespace sources {
constexpr auto discovery = "discovery"_L1;
constexpr auto nodes = "nodes"_L1;
constexpr auto pods = "pods"_L1;
constexpr auto nodeMetrics = "nodes.metrics.k8s.io"_L1;
constexpr auto nodeExporter = "node-exporter"_L1;
constexpr auto gpus = "dcgm-exporter"_L1;
constexpr auto customMetrics = "custom.metrics.k8s.io"_L1;
constexpr auto externalMetrics = "external.metrics.k8s.io"_L1;
constexpr auto services = "services"_L1;
constexpr auto events = "events"_L1;
constexpr auto logs = "pods/log"_L1;

constexpr auto namespaceLabels = "namespace-labels"_L1;
constexpr auto priorityClasses = "priorityclasses.scheduling.k8s.io"_L1;
constexpr auto deviceSlices = "resourceslices.resource.k8s.io"_L1;
constexpr auto deviceClasses = "deviceclasses.resource.k8s.io"_L1;
constexpr auto claims = "resourceclaims.resource.k8s.io"_L1;
constexpr auto claimTemplates = "resourceclaimtemplates.resource.k8s.io"_L1;
constexpr auto deviceTaintRules = "devicetaintrules.resource.k8s.io"_L1;
constexpr auto provisioningRequests = "provisioningrequests.autoscaling.x-k8s.io"_L1;
constexpr auto nodeClaims = "nodeclaims.karpenter.sh"_L1;
constexpr auto nodePools = "nodepools.karpenter.sh"_L1;
constexpr auto autoscalerStatus = "cluster-autoscaler-status"_L1;
constexpr auto scraping = "scraping"_L1;
constexpr auto ownFrameworks = "frameworks.yaml"_L1;
constexpr auto history = "history"_L1;
constexpr auto prometheus = "prometheus"_L1;
} // namespace sources

/// The source of that name. If there is none, it returns a placeholder in the state Loading.
const Source &findSource(const std::vector<Source> &all, QAnyStringView name);

} // namespace batchscope
