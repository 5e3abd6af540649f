#include "models/history/precedence.h"

#include "models/support/text.h"

#include <QFile>

namespace batchscope {
namespace {

bool take(QLockFile &lock)
{
    // It is held for days, and is stale only once its process is gone.
    lock.setStaleLockTime(0);
    return lock.isLocked() || lock.tryLock();
}

} // namespace

QString Precedence::lockPathFor(int view) const
{
    return m_path + u".view-%1.lock"_s.arg(view);
}

bool Precedence::isOutranked(int view)
{
    if (m_path.isEmpty())
        return false;
    if (std::exchange(m_view, view) != view || !m_announced)
        m_announced = std::make_unique<QLockFile>(lockPathFor(view));
    take(*m_announced);
    for (int wider = view + 1; wider <= widestView; ++wider) {
        QLockFile theirs(lockPathFor(wider));
        if (QFile::exists(lockPathFor(wider)) && !take(theirs) &&
            theirs.error() == QLockFile::LockFailedError)
            return true;
    }
    return false;
}

} // namespace batchscope
