#pragma once

#include "models/items/table.h"

namespace batchscope {

/// Besides text, its filter knows namespace:, queue:, runtime: and is:FINDING.
const Table &jobsTable();
/// Besides text, its filter knows is:hot, is:cold, is:not-ready and is:cordoned.
const Table &nodesTable();
const Table &sourcesTable();
const Table &frameworksTable();
const Table &integrationsTable();
const Table &countersTable();

const Table &integrationsPageTable();
const Table &queuesTable();
const Table &queueMembersTable();
const Table &flavorsTable();
const Table &findingsTable();

} // namespace batchscope
