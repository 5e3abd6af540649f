#include "models/analysis/frameworks.h"

#include "models/support/sums.h"

namespace batchscope {
namespace {

struct Tally {
    StateCounts states;
    std::optional<qint64> gpusHeld = 0;
    std::optional<qint64> managed = 0;
    qint64 bypassing = 0;
};

std::vector<Tally> tallyByFramework(const Catalogue &catalogue, const std::vector<JobGroup> &groups)
{
    std::vector<Tally> tallies(catalogue.size());
    for (const JobGroup &group : groups) {
        Tally &tally = tallies[group.framework->index];
        tally.states += group.jobs;
        addKnown(tally.gpusHeld, group.gpusHeld);
        addKnown(tally.managed, group.managed);
        tally.bypassing += group.bypassing;
    }
    return tallies;
}

void putBusiestFirst(std::vector<FrameworkRow> &rows)
{
    std::ranges::stable_sort(rows, std::greater(),
                             [](const FrameworkRow &row) { return row.jobs ? row.jobs->total() : -1; });
}

void countInto(IntegrationRow &row, const Tally &tally)
{
    row.managedJobs = tally.managed;
    row.bypassingJobs = tally.bypassing;
    row.unmanagedJobs = tally.states.total() - tally.managed.value_or(0);
}

/// Whether the Training Operator runs this kind. Empty if no pod of that operator is visible, or the kind is
/// not one of its own.
std::optional<bool> isRunByOperator(const Snapshot &snapshot, const Framework &framework)
{
    const QSet<const PodRecord *> &operators = snapshot.pods.totals().trainingOperators;
    if (framework.operatorWord.isEmpty() || operators.isEmpty())
        return std::nullopt;
    return std::ranges::any_of(operators, [&](const PodRecord *pod) {
        return pod->rare->enabledSchemes->isEmpty() ||
               pod->rare->enabledSchemes->contains(fromUtf8(framework.kind), Qt::CaseInsensitive);
    });
}

/// Whether the kind counts as a job only when it is queued, and no scheduler that could queue it is
/// installed. Such a kind has no jobs, whatever its source says.
bool isUnused(const Snapshot &snapshot, const Framework &framework)
{
    return framework.onlyWhenManaged && snapshot.managedJobsSource().state == SourceState::Absent &&
           !snapshot.hasGangQueuesForAnyKind();
}

} // namespace

Listing<FrameworkRow> summariseFrameworks(const Snapshot &snapshot, const std::vector<JobGroup> &groups,
                                          const QStringList &filter)
{
    const std::vector<Tally> tallies = tallyByFramework(*snapshot.catalogue, groups);
    const bool podsRead = snapshot.source(sources::pods).coverageOf(filter) != Coverage::None;
    CoverageSum coverage;
    std::vector<FrameworkRow> rows;
    for (const Framework &framework : snapshot.catalogue->frameworks()) {
        if (isUnused(snapshot, framework))
            continue;
        const Source &source = snapshot.source(framework.resourceName);
        // Every cluster has these kinds, so they get a row only if they have a job or their integration is
        // enabled.
        const bool isIdle = framework.onlyWhenManaged && tallies[framework.index].states.total() == 0;
        if (isIdle && snapshot.isEnabled(framework.integration) != true)
            continue;
        coverage.add(source, filter);
        if (snapshot.installed[framework.index] != true)
            continue;
        FrameworkRow &row = rows.emplace_back(FrameworkRow{&framework, source.state});
        if (source.coverageOf(filter) != Coverage::None) {
            row.jobs = tallies[framework.index].states;
            row.gpusHeld = podsRead ? tallies[framework.index].gpusHeld : std::nullopt;
        }
    }
    putBusiestFirst(rows);
    return {coverage.total(), rows};
}

void countJobsInto(std::vector<FrameworkRow> &frameworks, std::vector<IntegrationRow> &integrations,
                   const std::vector<JobGroup> &groups, const Catalogue &catalogue)
{
    const std::vector<Tally> tallies = tallyByFramework(catalogue, groups);
    for (FrameworkRow &row : frameworks) {
        if (row.jobs)
            row.jobs = tallies[row.framework->index].states;
        if (row.gpusHeld)
            row.gpusHeld = tallies[row.framework->index].gpusHeld;
    }
    putBusiestFirst(frameworks);
    for (IntegrationRow &row : integrations) {
        if (row.managedJobs && row.framework)
            countInto(row, tallies[row.framework->index]);
    }
}

Listing<IntegrationRow> summariseIntegrations(const Snapshot &snapshot, const std::vector<JobGroup> &groups,
                                              const QStringList &filter)
{
    const std::vector<Tally> tallies = tallyByFramework(*snapshot.catalogue, groups);
    const Source &workloads = snapshot.managedJobsSource();
    CoverageSum coverage;
    for (const Source *source : {&snapshot.source(sources::discovery),
                                 &snapshot.source(snapshot.manager().info.configurationSource), &workloads})
        coverage.add(*source, filter);

    std::vector<IntegrationRow> rows;
    for (const Framework &framework : snapshot.catalogue->frameworks()) {
        if (framework.integration.isEmpty())
            continue;
        IntegrationRow &row = rows.emplace_back(IntegrationRow{framework.integration, &framework,
                                                               snapshot.isEnabled(framework.integration),
                                                               snapshot.installed[framework.index]});
        row.runByOperator = isRunByOperator(snapshot, framework);
        if (row.installed == false || isUnused(snapshot, framework)) {
            row.managedJobs = row.unmanagedJobs = row.bypassingJobs = 0;
            continue;
        }
        const Source &source = snapshot.source(framework.resourceName);
        coverage.add(source, filter);
        const Tally &tally = tallies[framework.index];
        if (tally.managed && source.coverageOf(filter) != Coverage::None &&
            workloads.coverageOf(filter) != Coverage::None) {
            countInto(row, tally);
        }
    }
    const Integrations integrations = snapshot.manager().integrations.value_or(Integrations());
    for (const QString &name : integrations.frameworks) {
        if (std::ranges::count(rows, name, &IntegrationRow::name) == 0)
            rows.push_back({.name = name, .enabled = true});
    }
    return {coverage.total(), rows};
}

} // namespace batchscope
