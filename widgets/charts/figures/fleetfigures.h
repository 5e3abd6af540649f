#pragma once

#include "models/fleet/fleet.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// A row for each cluster of a fleet.
class FleetFigure : public Figure
{
public:
    enum class Part { Clusters, Integrations };

    /// The fleet is null while it loads.
    FleetFigure(FleetPtr fleet, Part part);

    QString id() const override { return m_part == Part::Clusters ? u"fleet"_s : u"fleet-integrations"_s; }
    QString title() const override
    {
        return m_part == Part::Clusters ? tr("Clusters") : tr("Kueue integrations by cluster");
    }
    QString subtitle() const override;

    bool followsNamespaceFilter() const override { return false; }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;

    /// What it takes to show every row.
    double wantedHeight() const;

private:
    FleetPtr m_fleet;
    Part m_part;
};

} // namespace batchscope
