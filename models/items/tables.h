#pragma once

#include "models/items/table.h"

namespace batchscope {

/// Besides text, its filter knows namespace:, queue:, runtime: and is:FINDING.
const Table &jobsTable();
/// Besides text, its filter knows LABEL=VALUE, pool:, is:hot, is:cold, is:not-ready, is:cordoned and
/// is:tainted.
const Table &nodesTable();
/// With the chosen custom metric last.
const Table &nodesPageTable();
const Table &sourcesTable();
const Table &frameworksTable();
const Table &integrationsTable();
const Table &countersTable();

const Table &integrationsPageTable();
const Table &queuesTable();
const Table &queueMembersTable();
const Table &flavorsTable();
const Table &findingsTable();

// Of an analysis that holds a fleet or a usage.
const Table &fleetTable();
const Table &fleetJobsTable();
const Table &usageTable();

} // namespace batchscope
