#pragma once

#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// A bar for each queue, flavor and resource: usage against nominal quota, with what is borrowed.
class QueuesFigure : public Figure
{
public:
    enum class Resources { Gpus, All };

    void setResources(Resources resources) { m_resources = resources; }

    QString id() const override { return u"queues"_s; }
    QString title() const override { return tr("Quota in use"); }
    QString subtitle(const Analysis &analysis) const override;
    bool followsNamespaceFilter() const override { return false; }
    void draw(Canvas &canvas, QRectF area, const Analysis &analysis) const override;
    Sheet sheet(const Analysis &analysis) const override;

    /// What it takes to show every row.
    double heightFor(const Analysis &analysis) const;

private:
    Resources m_resources = Resources::Gpus;
};

} // namespace batchscope
