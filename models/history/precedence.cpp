#include "models/history/precedence.h"

#include "models/support/text.h"

#include <QFile>

namespace batchscope {

bool takeLastingLock(QLockFile &lock)
{
    lock.setStaleLockTime(0);
    return lock.isLocked() || lock.tryLock();
}

QString Precedence::lockPathFor(int width) const
{
    return m_path + u".view-%1.lock"_s.arg(width);
}

bool Precedence::isOutranked(View view)
{
    if (m_path.isEmpty())
        return false;
    if (std::exchange(m_width, view.width()) != view.width() || !m_announced)
        m_announced = std::make_unique<QLockFile>(lockPathFor(m_width));
    takeLastingLock(*m_announced);
    for (int wider = m_width + 1; wider <= View{Coverage::All, Coverage::All}.width(); ++wider) {
        QLockFile theirs(lockPathFor(wider));
        if (QFile::exists(lockPathFor(wider)) && !takeLastingLock(theirs) &&
            theirs.error() == QLockFile::LockFailedError)
            return true;
    }
    return false;
}

} // namespace batchscope
