#pragma once

#include "models/history/usage.h"
#include "models/items/tables.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// A bar of GPU-hours for each row of an analysis' usage, with the idle part and the period before.
class UsageFigure : public Figure
{
public:
    explicit UsageFigure(UsageGrouping by = UsageGrouping::Team) : m_by(by) {}

    UsageGrouping grouping() const { return m_by; }
    void setGrouping(UsageGrouping by) { m_by = by; }

    QString id() const override { return u"usage-by-"_s + usageGroupingKeys().at(int(m_by)); }
    QString title() const override { return tr("GPU-hours by %1").arg(usageGroupingKeys().at(int(m_by))); }
    QString subtitle(const Analysis &analysis) const override;
    bool spansClusters() const override { return true; }
    void draw(Canvas &canvas, QRectF area, const Analysis &analysis) const override;
    Sheet sheet(const Analysis &analysis) const override { return Sheet::of(usageTable(), analysis); }

private:
    UsageGrouping m_by;
};

} // namespace batchscope
