#pragma once

#include "widgets/charts/figures/nodefigure.h"

namespace batchscope {

/// A tile for each node, in groups, coloured by one measure.
class NodeLoadFigure : public NodeFigure
{
public:
    using NodeFigure::NodeFigure;

    QString id() const override { return (showsHealth() ? u"node"_s : u"node-load"_s) + view().idSuffix(); }
    QString title() const override { return showsHealth() ? tr("Node health") : tr("Node load"); }
    QString subtitle() const override;
    QString basis() const override;
    void draw(Canvas &canvas, QRectF area) const override;
    bool drawsLike(const Figure &other) const override;
    Sheet sheet() const override;

private:
    bool showsHealth() const { return view().measure == Measure::Health; }
};

} // namespace batchscope
