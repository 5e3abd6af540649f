#pragma once

#include "models/admission/queuerows.h"
#include "models/cluster/listing.h"
#include "widgets/kit/detailcard.h"

namespace batchscope {

class FigureView;

/// One queue: each of its quotas, the jobs that wait in it and that hold its quota, and the rest of its
/// cohort.
class QueueDetailCard : public DetailCard
{
    Q_OBJECT

public:
    QueueDetailCard();

    struct Cluster {
        SharedRows<QueueRow> queues;
        /// The jobs in this queue. It has no value until they have been listed.
        std::optional<SharedRows<QueueMember>> members;
        Timestamp at;
        bool isPast = false;
    };

    void setQueue(const QueueRow &queue, const ObjectName &object, Cluster cluster);

private:
    std::optional<std::vector<TwoLineList::Row>> rowsIn(int section) const override;
    std::vector<TwoLineList::Row> memberRows(const SharedRows<QueueMember> &all, bool waiting) const;
    std::vector<TwoLineList::Row> cohortRows() const;

    QueueRow m_queue;
    Cluster m_cluster;
    FigureView *m_timeline;
};

} // namespace batchscope
