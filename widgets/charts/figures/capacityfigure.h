#pragma once

#include "models/history/usage.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// What the figures of a usage's capacity share.
class FigureOfCapacity : public Figure
{
public:
    /// The usage is null while it loads.
    explicit FigureOfCapacity(UsagePtr usage)
        : Figure(usage ? usage->scope() : Scope()), m_usage(std::move(usage))
    {
    }

    QString subtitle() const override;
    bool followsNamespaceFilter() const override { return false; }
    std::optional<TimeRange> period() const override;

protected:
    /// Null if there is nothing to draw, which it then says.
    const Capacity *capacityOrNotice(Canvas &canvas, const QRectF &area) const;
    /// All models together first, where there are several.
    std::vector<const ModelCapacity *> rows() const;
    const UsagePtr &usage() const { return m_usage; }

private:
    UsagePtr m_usage;
};

/// A bar for each GPU model, split into the hours that were held, idle, free and unavailable.
class CapacityFigure : public FigureOfCapacity
{
public:
    using FigureOfCapacity::FigureOfCapacity;

    QString id() const override { return u"capacity"_s; }
    QString title() const override { return tr("Where the GPU time went"); }
    QString basis() const override
    {
        return tr("The whole GPUs of the nodes, times the hours that were recorded. A GPU is unavailable "
                  "while nobody holds it and its node "
                  "takes no pods.");
    }
    double heightForAllRows() const override;
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;
};

} // namespace batchscope
