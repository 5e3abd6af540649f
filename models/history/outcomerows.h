#pragma once

#include "models/cluster/jobmemory.h"

namespace batchscope {

/// What history keeps of how jobs went.
struct OutcomeRows {
    struct Diagnosis {
        FailurePtr failure;
        /// True if the diagnosis was made with the stored one at hand, and so replaces it. Otherwise it is
        /// stored only if history has no diagnosis of that attempt, or one that names no pod.
        bool revises = false;
        std::optional<QString> logTail;
    };
    /// A pod of the job ended on the node at that time.
    struct Ending {
        QString node;
        Uid job;
        Timestamp at;
    };

    std::vector<Diagnosis> failures;
    std::vector<Ending> endings;
    std::vector<std::pair<Uid, std::shared_ptr<const JobUse>>> uses;
    bool keepsLogText = false;

    size_t size() const { return failures.size() + endings.size() + uses.size(); }
};

} // namespace batchscope
