#pragma once

#include "models/admission/queuerows.h"
#include "models/analysis/contextlabel.h"
#include "models/api/linkstatus.h"
#include "models/cluster/records.h"
#include "models/cluster/source.h"
#include "models/cluster/trends.h"
#include "models/metrics/scrapeledger.h"
#include "models/nodes/noderows.h"
#include "models/support/settings.h"

#include <numeric>

/// What the window, `report` and `export` show. An empty optional is unknown, never zero.
namespace batchscope {

struct Fleet;
struct Snapshot;
struct Usage;

template <typename Row>
struct Listing {
    Coverage coverage = Coverage::None;
    std::vector<Row> rows;
};

class StateCounts
{
public:
    qint64 &operator[](JobState state) { return m_counts.at(size_t(state)); }
    qint64 operator[](JobState state) const { return m_counts.at(size_t(state)); }
    qint64 total() const { return std::accumulate(m_counts.begin(), m_counts.end(), qint64(0)); }
    StateCounts &operator+=(const StateCounts &other)
    {
        for (const JobState state : allJobStates)
            (*this)[state] += other[state];
        return *this;
    }
    bool operator==(const StateCounts &) const = default;

private:
    std::array<qint64, allJobStates.size()> m_counts{};
};

/// A top-level job, with all that it owns folded in.
struct JobRow {
    std::shared_ptr<const JobRecord> record;
    JobState state = JobState::Unknown;
    QString queue;
    std::optional<bool> managed; ///< Whether it has a Kueue Workload.
    MultiKueueRole role = MultiKueueRole::None;
    std::optional<qint64> gpusAsked;
    std::optional<qint64> gpusHeld;
    std::shared_ptr<const WorkloadRecord> workload;
    std::shared_ptr<const PodGroupRecord> podGroup;
    std::shared_ptr<const PodRecord> slowestPod;
    /// Empty unless every one of its pods that holds an accelerator is idle.
    std::vector<std::pair<std::shared_ptr<const PodRecord>, IdleStretch>> idlePods;
    std::optional<Waiting> waiting;
    std::vector<Finding> findings;
};

/// Sums over the jobs that agree in all that charts group by, so that drawing need not walk every job.
struct JobGroup {
    const Framework *framework = nullptr;
    QString namespaceName;
    QString queue;
    QString runtime;
    StateCounts jobs;
    StateCounts gpusAsked;
    qint64 ofUnknownSize = 0;
    std::optional<qint64> gpusHeld = 0;
    std::optional<qint64> managed = 0;
    qint64 bypassing = 0;
};

struct FrameworkRow {
    const Framework *framework = nullptr;
    SourceState source = SourceState::Loading;
    std::optional<StateCounts> jobs;
    std::optional<qint64> gpusHeld;

    bool operator==(const FrameworkRow &) const = default;
};

struct IntegrationRow {
    QString name;                         ///< Kueue's.
    const Framework *framework = nullptr; ///< Null for a name that only Kueue's configuration knows.
    std::optional<bool> enabled;
    std::optional<bool> installed;
    std::optional<qint64> managedJobs;
    std::optional<qint64> unmanagedJobs;
    std::optional<qint64> bypassingJobs;
    std::optional<bool> runByOperator;    ///< By the Training Operator's --enable-scheme.
    std::optional<qint64> createdInRange; ///< Filled in from history, by the page that shows it.

    QString label() const { return framework ? framework->name : plainLine(name); }
    bool operator==(const IntegrationRow &) const = default;
};

/// The rows behind a figure: a page, and how to narrow it.
struct Drilldown {
    enum class Page { Overview, Jobs, Queues, Nodes, Sources };

    Page page = Page::Jobs;
    const Framework *framework = nullptr;
    std::optional<JobState> state;
    QString text;
    QByteArray key;  ///< Of a row to select.
    QString context; ///< To switch to first.

    bool operator==(const Drilldown &) const = default;
};

struct AttentionItem {
    enum class Severity { Fault, Warning };

    Severity severity = Severity::Warning;
    QString title;
    QString detail;
    Drilldown drilldown;
    QString tag;
    QStringList findings; ///< The ids of those that it stands for.

    bool operator==(const AttentionItem &) const = default;
};

struct AnalysisSettings {
    QStringList namespaces; ///< Narrows jobs, never nodes. Empty for all.
    LoadRules load;
    QMap<QString, Timestamp> snoozed;
    QString nodeMetric;
};

struct Analysis {
    std::shared_ptr<const Catalogue> catalogue; ///< Keeps the rows' frameworks alive.
    ContextLabel context;
    LinkStatus link;
    Timestamp at;
    AnalysisSettings settings;
    std::vector<Source> sources;

    Listing<JobRow> jobs;
    std::vector<JobGroup> jobGroups;
    Listing<FrameworkRow> frameworks;
    Listing<IntegrationRow> integrations;
    Listing<NodeRow> nodes; ///< By name.
    Listing<QueueRow> queues;
    std::vector<QueueMember> queueMembers;
    std::vector<FlavorRow> flavors;
    Listing<Finding> findings;
    Listing<OperatorCounter> counters;
    MetricIndex metrics; ///< What is scraped.
    QList<SeriesQuery> pins;
    StateCounts jobTotals;
    NodeTotals nodeTotals;
    QStringList nodeLabels; ///< The keys that any node has, sorted.
    LoadThresholds thresholds;
    QString usageSource = sources::nodeMetrics; ///< Of CPU and memory in use.
    std::optional<qint64> idleGpus;             ///< Held by the jobs that have that finding.
    std::vector<AttentionItem> attention;
    QStringList namespaces; ///< Those with jobs, whatever the filter.
    QString clusterId;
    QString kueueVersion;

    // An analysis that is about several contexts holds one of these, and nothing of the above.
    std::shared_ptr<const Fleet> fleet;
    std::shared_ptr<const Usage> usage;

    const Source &source(QAnyStringView name) const { return findSource(sources, name); }
    /// Whether no finding of that kind means that there is none.
    bool knowsAll(FindingKind kind) const;
    /// Whether every source has answered or failed.
    bool isSettled() const;
    /// Why nothing at all could be read.
    std::optional<QString> failure() const;
    /// The little that a page out of sight needs: nothing that has a row for each job.
    Analysis outline() const;
};

using AnalysisPtr = std::shared_ptr<const Analysis>;

/// Leaves to the caller what the snapshot does not hold: the context, the link, and scraped and recorded
/// data.
Analysis analyse(const Snapshot &snapshot, const AnalysisSettings &settings, Timestamp now);

} // namespace batchscope
