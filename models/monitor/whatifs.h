#pragma once

#include "models/api/pacedgets.h"
#include "models/api/resource.h"
#include "models/simulation/remedies.h"
#include "models/simulation/whatif.h"

#include <QThreadPool>

namespace batchscope {

/// Answers what-ifs and looks for remedies, on a copy of the snapshot and on threads of its own. A new
/// request cancels the previous request of the same kind, whose callback is then never called.
class WhatIfs
{
public:
    using CopyInput = std::function<WhatIfInput()>;
    using OnOutcome = std::function<void(const Result<WhatIfOutcome> &)>;

    WhatIfs(ApiClient &client, CopyInput copyInput);
    ~WhatIfs();
    Q_DISABLE_COPY_MOVE(WhatIfs)

    /// Plays the changes. If one of them submits jobs, it first reads the cluster's SubmissionRules.
    /// `jobPriorities` is the resource of the job manager's priority classes, and is empty if there is none.
    void play(const WhatIfChanges &changes, const std::optional<Resource> &jobPriorities,
              const OnOutcome &done);
    void findRemedies(const Uid &job, const std::vector<Uid> &idleJobs,
                      const std::function<void(const std::vector<Remedy> &)> &done);

private:
    void playWith(const WhatIfChanges &changes, const SubmissionRules &rules, const OnOutcome &done);

    ApiClient &m_client;
    CopyInput m_copyInput;
    std::unique_ptr<PacedGets> m_ruleLists;
    /// `m_playing` and `m_searching` each receive the result of one background task. Replacing the object
    /// drops an outdated result.
    std::unique_ptr<QObject> m_playing;
    std::unique_ptr<QObject> m_searching;
    std::stop_source m_stopSearch;
    QThreadPool m_threads;
};

} // namespace batchscope
