#pragma once

#include <QLockFile>

#include <memory>

namespace batchscope {

/// Several contexts may lead to one cluster, and so to one history file. Each announces by a lock how much it
/// can see, so that one with a narrow role leaves the file to one with a wider.
class Precedence
{
public:
    static constexpr int widestView = 4;

    /// Nothing competes for a file with an empty path, which is in memory.
    explicit Precedence(QString path) : m_path(std::move(path)) {}

    /// Announces a view, from 0 for none. Returns whether anybody, in any process, has a wider one.
    bool isOutranked(int view);
    void withdraw() { m_announced.reset(); }

private:
    QString lockPathFor(int view) const;

    QString m_path;
    int m_view = 0;
    std::unique_ptr<QLockFile> m_announced;
};

} // namespace batchscope
