#pragma once

#include "models/cluster/source.h"
#include "models/support/platform/filelock.h"

#include <memory>

namespace batchscope {

/// Decides which context may write a history file when several contexts lead to one cluster. Each context
/// holds a lock that announces how much it can see, so that a context with a narrow role leaves the file to
/// one with a wider role.
class Precedence
{
public:
    struct View {
        Coverage pods = Coverage::None;
        Coverage jobs = Coverage::None;

        constexpr int width() const { return int(pods) + int(jobs); }
    };

    /// `path` is that of the history file. It is empty for history in memory, which is never outranked.
    explicit Precedence(QString path) : m_path(std::move(path)) {}

    /// Announces `view`. Returns whether a context in any process has announced a wider view.
    bool isOutranked(View view);
    void withdraw() { m_announced.reset(); }

private:
    QString lockPathFor(int width) const;

    QString m_path;
    int m_width = 0;
    std::unique_ptr<FileLock> m_announced;
};

} // namespace batchscope
