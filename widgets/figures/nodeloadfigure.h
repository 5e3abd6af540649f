#pragma once

#include "widgets/figures/figure.h"

namespace batchscope {

enum class Measure { Cpu, Memory, Gpu };

/// A tile for each node, by pool, coloured by one measure.
class NodeLoadFigure : public Figure
{
public:
    explicit NodeLoadFigure(Measure measure = Measure::Cpu) : m_measure(measure) {}

    void setMeasure(Measure measure) { m_measure = measure; }

    QString id() const override;
    QString title() const override { return tr("Node load"); }
    QString subtitle(const Analysis &analysis) const override;
    bool followsNamespaceFilter() const override { return false; }
    void draw(Canvas &canvas, QRectF area, const Analysis &analysis) const override;
    Sheet sheet(const Analysis &analysis) const override;

private:
    const Source &measuredBy(const Analysis &analysis) const;

    Measure m_measure;
};

} // namespace batchscope
