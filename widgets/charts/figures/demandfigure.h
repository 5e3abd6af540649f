#pragma once

#include "widgets/charts/figures/capacityfigure.h"

namespace batchscope {

/// For each GPU model over time: the GPUs that were usable, those that were held, and those that jobs waited
/// for.
class DemandFigure : public FigureOfCapacity
{
public:
    using FigureOfCapacity::FigureOfCapacity;

    QString id() const override { return u"gpu-demand"_s; }
    QString title() const override { return tr("Demand beside capacity"); }
    QString basis() const override
    {
        return tr("Waiting GPUs are those of jobs that wait for quota or for room. A job that could run on "
                  "several models counts only under "
                  "\"All models\". Each point is a mean over its step.");
    }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;

    /// The height that the figure needs at this width to show its rows, up to eight of them.
    double heightAt(double width) const;

private:
    void drawModel(Canvas &canvas, QRectF area, const ModelCapacity &model) const;
};

} // namespace batchscope
