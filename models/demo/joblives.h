#pragma once

#include "models/cluster/jobmemory.h"
#include "models/demo/simulation.h"
#include "models/support/httpserver.h"

#include <map>
#include <mutex>

namespace batchscope::demo {

/// What the simulation's jobs print, and what they have used so far. Safe on any thread.
class JobLives
{
public:
    void note(const Job &job);

    /// Answers a request for that pod's log.
    void serveLog(const QString &pod, const httplib::Request &request, httplib::Response &response) const;
    /// Adds each job's use of resources to `memory`, as if the job had been watched from its start.
    void addUses(JobMemory &memory, Timestamp now) const;

private:
    mutable std::mutex m_mutex;
    std::map<QString, Job> m_jobs; ///< By name.
};

} // namespace batchscope::demo
