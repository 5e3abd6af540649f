#pragma once

#include "models/analysis/jobrows.h"

namespace batchscope {

/// How a waiting job stands at one stage.
struct StageCheck {
    enum class Standing {
        Passed,
        NotNeeded,
        Blocked,
        WillBlock, ///< The job has not come this far, and is already known to be stopped here.
        NotReached,
        Unknown ///< The objects that would tell cannot be read.
    };

    Stage stage = Stage::Configuration;
    Standing standing = Standing::NotReached;
    /// A short line for each reason, with what is asked beside what is available.
    QStringList notes;
};

QString labelOf(StageCheck::Standing standing);

/// One check for each stage, in order. Empty for a job that does not wait.
std::vector<StageCheck> checklistOf(const JobRow &job);

/// What an operator can do about the job's wait and its findings, as sentences.
QStringList nextStepsFor(const JobRow &job);
/// Why the job waits, is suspended, or has an unknown state. Empty for a job that needs no explanation.
QString describeStanding(const JobRow &job);

} // namespace batchscope
