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
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;
};

} // namespace batchscope
