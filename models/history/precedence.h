#pragma once

#include "models/cluster/source.h"
#include "models/support/platform/filelock.h"

#include <memory>

namespace batchscope {

/// Several contexts may lead to one cluster, and so to one history file. Each announces by a lock how much it
/// can see, so that one with a narrow role leaves the file to one with a wider.
class Precedence
{
public:
    struct View {
        Coverage pods = Coverage::None;
        Coverage jobs = Coverage::None;

        constexpr int width() const { return int(pods) + int(jobs); }
    };

    /// Nothing competes for a file with an empty path, which is in memory.
    explicit Precedence(QString path) : m_path(std::move(path)) {}

    /// Announces a view. Returns whether anybody, in any process, has a wider one.
    bool isOutranked(View view);
    void withdraw() { m_announced.reset(); }

private:
    QString lockPathFor(int width) const;

    QString m_path;
    int m_width = 0;
    std::unique_ptr<FileLock> m_announced;
};

} // namespace batchscope
