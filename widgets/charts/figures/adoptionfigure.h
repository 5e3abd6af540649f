#pragma once

#include "models/fleet/adoption.h"
#include "models/fleet/fleet.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// A row for each of Kueue's integrations, under their total: its managed share, how that changed, and a cell
/// for each cluster.
class AdoptionFigure : public Figure
{
public:
    enum class Of { Period, Present };

    /// `adoption` is null while it loads.
    AdoptionFigure(AdoptionPtr adoption, Of of);
    /// Makes the figure for the jobs that exist now. `fleet` is null while it loads.
    static AdoptionFigure ofPresent(const FleetPtr &fleet);

    QString id() const override { return m_of == Of::Period ? u"adoption"_s : u"fleet-integrations"_s; }
    QString title() const override;
    QString subtitle() const override;
    QString basis() const override
    {
        return m_of == Of::Period ? tr("The share of the jobs created in the period that had a Workload of "
                                       "Kueue, from history.")
                                  : tr("The share of the jobs that exist now that have a Workload of Kueue, "
                                       "from each cluster.");
    }
    bool followsNamespaceFilter() const override { return m_of == Of::Period; }
    QSizeF leastArea() const override;
    std::optional<TimeRange> period() const override;
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;

private:
    AdoptionPtr m_adoption;
    Of m_of;
};

} // namespace batchscope
