#pragma once

#include "models/history/usage.h"
#include "models/items/tables.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// A bar of GPU-hours for each row of a usage, with the idle part and the period before.
class UsageFigure : public Figure
{
public:
    /// The usage is null while it loads.
    UsageFigure(UsagePtr usage, UsageGrouping by)
        : Figure(usage ? usage->scope() : Scope()), m_usage(std::move(usage)), m_by(by)
    {
    }

    QString id() const override { return u"usage-by-"_s + usageGroupingKeys().at(int(m_by)); }
    QString title() const override { return tr("GPU-hours by %1").arg(nounOf(m_by)); }
    QString subtitle() const override;
    QString basis() const override
    {
        return tr("The GPUs that pods held, times the hours for which they held them, from history. Idle "
                  "hours are from the readings of the GPU exporters.");
    }

    void draw(Canvas &canvas, QRectF area) const override;
    double heightForAllRows() const override;
    std::optional<TimeRange> period() const override;
    Sheet sheet() const override { return Sheet::of(usageTable(m_usage)); }

private:
    UsagePtr m_usage;
    UsageGrouping m_by;
};

} // namespace batchscope
