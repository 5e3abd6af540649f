#pragma once

#include <QString>

#include <array>
#include <optional>

namespace batchscope {

enum class JobState { Queued, Suspended, Pending, Running, Restarting, Succeeded, Failed, Unknown };

inline constexpr std::array allJobStates{JobState::Queued,  JobState::Suspended,  JobState::Pending,
                                         JobState::Running, JobState::Restarting, JobState::Succeeded,
                                         JobState::Failed,  JobState::Unknown};

constexpr bool isFinished(JobState state)
{
    return state == JobState::Succeeded || state == JobState::Failed;
}

/// The word in reports and in the catalogue.
QString keyOf(JobState state);
std::optional<JobState> jobStateFromKey(const QString &key);
/// The value of a metric's `managed` label.
QString managedLabel(std::optional<bool> managed);
/// The word in the window.
QString labelOf(JobState state);

} // namespace batchscope
