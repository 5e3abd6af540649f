#pragma once

#include "widgets/charts/figures/nodefigure.h"

namespace batchscope {

/// Usage and requests within allocatable, on one scale: for each node where there is room, else for each
/// group.
class NodeBarsFigure : public NodeFigure
{
public:
    using NodeFigure::NodeFigure;

    QString id() const override { return u"node-requests"_s + view().idSuffix(); }
    QString title() const override { return tr("Used and requested"); }
    QString subtitle() const override;
    QString basis() const override
    {
        return tr("Used is from metrics.k8s.io or a GPU exporter, requested from the pods, and allocatable "
                  "from the nodes.");
    }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;
    double heightForAllRows() const override;
};

} // namespace batchscope
