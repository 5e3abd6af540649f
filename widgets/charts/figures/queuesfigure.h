#pragma once

#include "models/admission/queuerows.h"
#include "models/analysis/provenance.h"
#include "models/cluster/listing.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// A bar for each queue, the most starved first: its scarcest resource in percent of its nominal quota.
class QueuesFigure : public Figure
{
public:
    QueuesFigure(Provenance from, Listing<QueueRow> queues)
        : Figure(from.scope()), m_from(std::move(from)), m_queues(std::move(queues))
    {
    }

    QString id() const override { return u"queues"_s; }
    QString title() const override { return tr("Quota in use"); }
    QString subtitle() const override;
    QString basis() const override
    {
        return tr("What admitted jobs reserve of the resource that most of a queue's queued jobs lack, or "
                  "else of its fullest, from the queue's status.");
    }
    bool followsNamespaceFilter() const override { return false; }
    /// A picture has every queue, in several columns if need be.
    QSizeF smallestPage() const override;
    double heightForAllRows() const override;
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;

private:
    Provenance m_from;
    Listing<QueueRow> m_queues;
};

} // namespace batchscope
