#include "models/analysis/frameworks.h"

namespace batchscope {
namespace {

struct Tally {
    StateCounts states;
    std::optional<qint64> gpusHeld = 0;
    std::optional<qint64> managed = 0;
};

void addKnown(std::optional<qint64> &sum, std::optional<qint64> amount)
{
    sum = sum && amount ? std::optional(*sum + *amount) : std::nullopt;
}

std::vector<Tally> tallyByFramework(const Snapshot &snapshot, const std::vector<JobRow> &jobs)
{
    std::vector<Tally> tallies(snapshot.catalogue->frameworks.size());
    for (const JobRow &job : jobs) {
        Tally &tally = tallies[job.record->framework->index];
        ++tally.states[job.state];
        addKnown(tally.gpusHeld, job.gpusHeld);
        addKnown(tally.managed, job.managed);
    }
    return tallies;
}

/// How much a list knows, from how much each of its sources does.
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

std::optional<bool> isEnabled(const Snapshot &snapshot, const QString &integration)
{
    if (snapshot.kueue)
        return snapshot.kueue->frameworks.contains(integration);
    if (snapshot.source(sources::kueueConfiguration).state == SourceState::Absent)
        return false;
    return std::nullopt;
}

} // namespace

Listing<FrameworkRow> summariseFrameworks(const Snapshot &snapshot, const std::vector<JobRow> &jobs,
                                          const QStringList &filter)
{
    const std::vector<Tally> tallies = tallyByFramework(snapshot, jobs);
    const bool podsRead = snapshot.source(sources::pods).coverageOf(filter) != Coverage::None;
    CoverageSum coverage;
    std::vector<FrameworkRow> rows;
    for (const Framework &framework : snapshot.catalogue->frameworks) {
        if (!framework.isCounted())
            continue;
        const Source &source = snapshot.source(framework.resourceName());
        coverage.add(source, filter);
        if (snapshot.installed[framework.index] != true)
            continue;
        FrameworkRow &row = rows.emplace_back(FrameworkRow{&framework, source.state});
        if (source.coverageOf(filter) != Coverage::None) {
            row.jobs = tallies[framework.index].states;
            row.gpusHeld = podsRead ? tallies[framework.index].gpusHeld : std::nullopt;
        }
    }
    std::ranges::stable_sort(rows, std::greater(),
                             [](const FrameworkRow &row) { return row.jobs ? row.jobs->total() : -1; });
    return {coverage.total(), rows};
}

Listing<IntegrationRow> summariseIntegrations(const Snapshot &snapshot, const std::vector<JobRow> &jobs,
                                              const QStringList &filter)
{
    const std::vector<Tally> tallies = tallyByFramework(snapshot, jobs);
    const Source &workloads = snapshot.source(sources::workloads);
    CoverageSum coverage;
    for (const Source *source :
         {&snapshot.source(sources::discovery), &snapshot.source(sources::kueueConfiguration), &workloads})
        coverage.add(*source, filter);

    std::vector<IntegrationRow> rows;
    for (const Framework &framework : snapshot.catalogue->frameworks) {
        if (framework.kueueName.isEmpty())
            continue;
        IntegrationRow &row = rows.emplace_back(IntegrationRow{framework.kueueName, &framework,
                                                               isEnabled(snapshot, framework.kueueName),
                                                               snapshot.installed[framework.index]});
        if (row.installed == false) {
            row.managedJobs = row.unmanagedJobs = 0;
            continue;
        }
        if (!framework.isCounted())
            continue;
        const Source &source = snapshot.source(framework.resourceName());
        coverage.add(source, filter);
        const Tally &tally = tallies[framework.index];
        if (tally.managed && source.coverageOf(filter) != Coverage::None &&
            workloads.coverageOf(filter) != Coverage::None) {
            row.managedJobs = tally.managed;
            row.unmanagedJobs = tally.states.total() - *tally.managed;
        }
    }
    for (const QString &name : snapshot.kueue ? snapshot.kueue->frameworks : QStringList()) {
        if (std::ranges::count(rows, name, &IntegrationRow::name) == 0)
            rows.push_back({.name = name, .enabled = true});
    }
    return {coverage.total(), rows};
}

} // namespace batchscope
