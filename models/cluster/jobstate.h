#pragma once

#include <QString>

#include <array>
#include <numeric>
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

/// The key used in reports and in the catalogue.
QString keyOf(JobState state);
std::optional<JobState> jobStateFromKey(const QString &key);
/// The value of a metric's `managed` label.
QString managedLabel(std::optional<bool> managed);
/// The text that the window shows.
QString labelOf(JobState state);

class StateCounts
{
public:
    qint64 &operator[](JobState state) { return m_counts.at(size_t(state)); }
    qint64 operator[](JobState state) const { return m_counts.at(size_t(state)); }
    qint64 total() const { return std::accumulate(m_counts.begin(), m_counts.end(), qint64(0)); }
    StateCounts &operator+=(const StateCounts &other)
    {
        for (const JobState state : allJobStates)
            (*this)[state] += other[state];
        return *this;
    }
    bool operator==(const StateCounts &) const = default;

private:
    std::array<qint64, allJobStates.size()> m_counts{};
};

} // namespace batchscope
