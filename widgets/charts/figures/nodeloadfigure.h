#pragma once

#include "widgets/charts/figures/nodefigure.h"

namespace batchscope {

/// A tile for each node, in groups, coloured by one measure.
class NodeLoadFigure : public NodeFigure
{
public:
    using NodeFigure::NodeFigure;

    QString id() const override { return u"node-load"_s + view().idSuffix(); }
    QString title() const override { return tr("Node load"); }
    QString subtitle() const override;
    QString basis() const override
    {
        return tr("A tile for each node. Use is from metrics.k8s.io or DCGM exporter, and held GPUs are what "
                  "the node's pods request.");
    }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;
};

} // namespace batchscope
