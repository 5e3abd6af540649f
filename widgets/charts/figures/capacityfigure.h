#pragma once

#include "models/history/usage.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// The base class of the figures that draw a Usage's capacity.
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
    /// Returns the capacity to draw. If there is none, it draws a notice that says why, and returns null.
    const Capacity *capacityOrNotice(Canvas &canvas, const QRectF &area) const;
    /// A row for each model. If there are several, a row for all models together comes first.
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
