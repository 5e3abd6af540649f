#pragma once

#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// A row for each cluster of an analysis' fleet.
class FleetFigure : public Figure
{
public:
    enum class Part { Clusters, Integrations };

    explicit FleetFigure(Part part) : m_part(part) {}

    QString id() const override { return m_part == Part::Clusters ? u"fleet"_s : u"fleet-integrations"_s; }
    QString title() const override
    {
        return m_part == Part::Clusters ? tr("Clusters") : tr("Kueue integrations by cluster");
    }
    QString subtitle(const Analysis &analysis) const override;
    bool spansClusters() const override { return true; }
    bool followsNamespaceFilter() const override { return false; }
    void draw(Canvas &canvas, QRectF area, const Analysis &analysis) const override;
    Sheet sheet(const Analysis &analysis) const override;

    /// What it takes to show every row.
    static double heightFor(const Analysis &analysis);

private:
    Part m_part;
};

} // namespace batchscope
