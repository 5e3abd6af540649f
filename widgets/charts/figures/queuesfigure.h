#pragma once

#include "models/admission/queuerows.h"
#include "models/analysis/provenance.h"
#include "models/cluster/listing.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// A bar for each queue, flavor and resource: usage against nominal quota, with what is borrowed.
class QueuesFigure : public Figure
{
public:
    enum class Resources { Gpus, All };

    QueuesFigure(Provenance from, Listing<QueueRow> queues, Resources resources = Resources::Gpus)
        : Figure(from.scope()), m_from(std::move(from)), m_queues(std::move(queues)), m_resources(resources)
    {
    }

    QString id() const override { return u"queues"_s; }
    QString title() const override { return tr("Quota in use"); }
    QString subtitle() const override;
    bool followsNamespaceFilter() const override { return false; }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;
    double heightForAllRows() const override;

    /// What it takes to show every row.
    double wantedHeight() const;

private:
    Provenance m_from;
    Listing<QueueRow> m_queues;
    Resources m_resources;
};

} // namespace batchscope
