#pragma once

#include "models/analysis/examiner.h"
#include "models/nodes/nodesurveyor.h"

namespace batchscope {

/// Makes one analysis after another of a snapshot that changes. Each analysis redoes only what has changed
/// since the last. A snapshot can have only one analyser, and must outlive it.
class Analyser
{
public:
    /// Results that depend on the time alone, such as the end of a back-off, are worked out again by the
    /// first analysis after this long. It is a little over the time between samples of load, since each new
    /// sample has that effect too.
    static constexpr Duration longestUnjudged = 16s;

    explicit Analyser(Snapshot &snapshot) : m_snapshot(snapshot), m_jobs(snapshot) {}

    FollowedJobs &jobs() { return m_jobs; }

    /// Brings the results up to date, and returns them. The caller fills in what the snapshot does not hold:
    /// the context, the link, and scraped and recorded data.
    Analysis analyse(const AnalysisSettings &settings, Timestamp now);
    /// Brings the results up to date as `analyse` does, without building an Analysis.
    void update(const AnalysisSettings &settings, Timestamp now);
    /// The result of the last update, without its namespace filter. The snapshot must not have changed since.
    Analysis unfiltered() const;
    /// How many jobs the last analysis had to examine.
    qsizetype lastExamined() const { return m_examiner.lastExamined(); }

private:
    bool takeTime(Timestamp now);
    NodeSpace takeSpace(const Touches &touches, const QSet<QString> &touchedNodes, bool hasTimePassed);
    Analysis assemble(const AnalysisSettings &settings) const;

    Snapshot &m_snapshot;
    FollowedJobs m_jobs;
    Examiner m_examiner;
    NodeSurveyor m_nodes;
    std::optional<NodeSpace> m_space;
    AnalysisSettings m_settings;
    Timestamp m_now;
    Timestamp m_judgedAt;
    QHash<QString, NodeSample> m_judgedSamples;
    QHash<QString, NodeProblem> m_lemons;
    Listing<QueueRow> m_queues;
    SharedRows<CohortRow> m_cohorts;
    SharedRows<FlavorRow> m_flavors;
    std::vector<Finding> m_unhealthyNodes;
};

/// Returns `findings` together with the findings on the analysis' jobs, hot nodes and load plugins. The
/// finding with the most GPUs at stake comes first.
std::vector<Finding> rankFindings(const Analysis &analysis, std::vector<Finding> findings);

} // namespace batchscope
