#pragma once

#include "models/admission/queuerows.h"
#include "models/cluster/listing.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// When the jobs that hold a queue's quota are likely to end, and when those that wait are likely to run.
class QueueTimelineFigure : public Figure
{
public:
    /// `members` are the jobs of the queue to show.
    explicit QueueTimelineFigure(SharedRows<QueueMember> members = {}, Timestamp now = {},
                                 bool isPast = false);

    QString id() const override { return u"queue-timeline"_s; }
    QString title() const override { return tr("Timeline"); }
    QString subtitle() const override { return {}; }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;

private:
    /// Returns at most `most` jobs: the holders that end first and the waiters that start first, in about
    /// equal numbers.
    std::vector<const QueueMember *> firstOf(size_t most) const;
    double secondsTo(std::optional<Timestamp> time) const;
    double horizonOf(const std::vector<const QueueMember *> &shown) const;
    QString explain(const QueueMember &member) const;

    SharedRows<QueueMember> m_members; ///< Owns the members that `m_holders` and `m_waiters` point to.
    std::vector<const QueueMember *> m_holders;
    std::vector<const QueueMember *> m_waiters;
    Timestamp m_now;
};

} // namespace batchscope
