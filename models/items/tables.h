#pragma once

#include "models/admission/queuerows.h"
#include "models/analysis/frameworkrows.h"
#include "models/analysis/jobrows.h"
#include "models/analysis/provenance.h"
#include "models/cluster/listing.h"
#include "models/items/table.h"
#include "models/metrics/scrapeledger.h"

/// Each function here that returns a Table accepts empty or null arguments, and then gives its columns with
/// no rows.
namespace batchscope {

struct ActivityRow;
struct Adoption;
struct FailedJob;
struct Fleet;
struct JobFate;
struct ObjectEvent;
struct QuotaShift;
struct Rebalance;
struct Usage;

/// docs/window.md lists the words that the filters of these tables know.
Table jobsTable(const Provenance &from, const JobRows &jobs);
bool jobMatches(Timestamp now, const JobRow &job, const RowFilter &filter);

Table nodesTable(const Provenance &from, const SharedRows<NodeRow> &nodes);
/// The columns of `nodesTable`, plus the chosen custom metric and the plugins that close each node to new
/// pods.
Table nodesPageTable(const Provenance &from, const SharedRows<NodeRow> &nodes);
Table movesTable(const Rebalance &preview);
Table sourcesTable(const Provenance &from);
Table frameworksTable(const Provenance &from, const SharedRows<FrameworkRow> &frameworks);
Table integrationsTable(const Provenance &from, const SharedRows<IntegrationRow> &integrations);
/// The columns of `integrationsTable`, plus the jobs that were created in a period. `adoption` is null while
/// it loads.
Table integrationsPageTable(const Provenance &from, const SharedRows<IntegrationRow> &integrations,
                            const std::shared_ptr<const Adoption> &adoption);
Table countersTable(const SharedRows<OperatorCounter> &counters);
Table queuesTable(const Provenance &from, const SharedRows<QueueRow> &queues);
bool queueMatches(const QueueRow &queue, const RowFilter &filter);
Table cohortsTable(const Provenance &from, const SharedRows<CohortRow> &cohorts);
Table queueMembersTable(const Provenance &from, const SharedRows<QueueMember> &members);
QString labelOf(QueueMember::Role role);
Table flavorsTable(const SharedRows<FlavorRow> &flavors);
Table fatesTable(const SharedRows<JobFate> &fates, std::shared_ptr<const Catalogue> catalogue);
Table quotaShiftsTable(const SharedRows<QuotaShift> &shifts);
Table findingsTable(const Provenance &from, const SharedRows<Finding> &findings);
Table failuresTable(const SharedRows<FailedJob> &jobs, const Scope &scope);

Table fleetTable(const std::shared_ptr<const Fleet> &fleet);
Table fleetJobsTable(const std::shared_ptr<const Fleet> &fleet);
Table usageTable(const std::shared_ptr<const Usage> &usage);
/// Has a row for the total, and then a row for each integration that passes `Adoption::isInPlay`.
Table adoptionTable(const Adoption &adoption);
Table activityTable(const SharedRows<ActivityRow> &rows);
Table eventsTable(const SharedRows<ObjectEvent> &events);

} // namespace batchscope
