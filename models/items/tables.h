#pragma once

#include "models/items/table.h"

namespace batchscope {

const Table &jobsTable();
/// Besides text, its filter knows is:hot, is:cold, is:not-ready and is:cordoned.
const Table &nodesTable();
const Table &sourcesTable();
const Table &frameworksTable();
const Table &integrationsTable();
const Table &countersTable();

} // namespace batchscope
