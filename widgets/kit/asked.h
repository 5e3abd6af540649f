#pragma once

#include "models/support/clock.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QFuture>
#include <QFutureWatcher>

namespace batchscope {

/// Holds the latest answer to an asynchronous request, and repeats the request once the answer is old. A
/// subject is any string that identifies what is asked. `onChanged` is called when an answer arrives or is
/// dropped.
template <typename Answer>
class Asked
{
public:
    explicit Asked(const std::function<void()> &onChanged) : m_onChanged(onChanged)
    {
        QObject::connect(&m_pending, &QFutureWatcherBase::finished, [this] {
            if (m_pending.isCanceled())
                return;
            m_answer = m_pending.result();
            m_onChanged();
        });
    }

    /// Calls `ask` if the subject has changed, or if the last request has finished and was made more than
    /// `freshFor` ago. A change of subject drops the old answer at once. With an empty subject, `ask` is not
    /// called. There is no timer, so call this regularly.
    void follow(const QString &subject, const std::function<QFuture<Answer>()> &ask, Duration freshFor = 10s)
    {
        const bool isAnother = std::exchange(m_subject, subject) != subject;
        if (isAnother) {
            m_answer.reset();
            m_onChanged();
        }
        if (isAnother || (m_fresh.hasExpired() && m_pending.isFinished())) {
            m_pending.future().cancel();
            m_pending.setFuture(subject.isEmpty() ? QFuture<Answer>() : ask());
            m_fresh.setRemainingTime(freshFor);
            m_sinceAsked.start();
        }
    }

    /// Makes the answer count as old once `age` has passed since it was asked for, unless it would be old
    /// sooner. Call it when the data behind the answer has changed.
    void expireAt(Duration age)
    {
        if (m_sinceAsked.isValid())
            m_fresh =
                std::min(m_fresh, QDeadlineTimer(std::max(age - Duration(m_sinceAsked.elapsed()), 0ms)));
    }

    const QString &subject() const { return m_subject; }
    const std::optional<Answer> &answer() const { return m_answer; }

private:
    std::function<void()> m_onChanged;
    QString m_subject;
    std::optional<Answer> m_answer;
    QFutureWatcher<Answer> m_pending;
    QDeadlineTimer m_fresh;
    QElapsedTimer m_sinceAsked;
};

} // namespace batchscope
