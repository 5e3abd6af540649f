#pragma once

#include "models/cluster/jobmemory.h"

namespace batchscope {

/// What history keeps of how jobs went.
struct OutcomeRows {
    struct Diagnosis {
        FailurePtr failure;
        /// It was made with the stored one in hand, and replaces it. Any other is stored only if it is new.
        bool revises = false;
        std::optional<QString> logTail;
    };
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
