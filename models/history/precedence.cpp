#include "models/history/precedence.h"

#include "models/support/text.h"

namespace batchscope {

QString Precedence::lockPathFor(int width) const
{
    return m_path + u".view-%1.lock"_s.arg(width);
}

bool Precedence::isOutranked(View view)
{
    if (m_path.isEmpty())
        return false;
    if (std::exchange(m_width, view.width()) != view.width() || !m_announced)
        m_announced = std::make_unique<FileLock>(lockPathFor(m_width));
    // If this fails, another context has announced the same width already.
    (void)m_announced->tryLock();
    for (int wider = m_width + 1; wider <= View{Coverage::All, Coverage::All}.width(); ++wider) {
        if (FileLock::isHeldByAnyone(lockPathFor(wider)))
            return true;
    }
    return false;
}

} // namespace batchscope
