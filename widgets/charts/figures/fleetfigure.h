#pragma once

#include "models/fleet/fleet.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// A row for each cluster of a fleet.
class FleetFigure : public Figure
{
public:
    /// The fleet is null while it loads.
    explicit FleetFigure(FleetPtr fleet);

    QString id() const override { return u"fleet"_s; }
    QString title() const override { return tr("Clusters"); }
    QString subtitle() const override;
    QString basis() const override
    {
        return tr("The jobs that exist now, the free GPUs and the findings, from each cluster. A cluster "
                  "counts once, however many contexts reach it.");
    }

    bool followsNamespaceFilter() const override { return false; }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;
    QSizeF leastArea() const override;

    /// The height that shows every row at its usual size.
    double wantedHeight() const;

private:
    FleetPtr m_fleet;
};

} // namespace batchscope
