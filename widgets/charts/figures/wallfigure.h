#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/headlines.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// The Overview for a wall: its large figures, and the first few things that need attention.
class WallFigure : public Figure
{
public:
    /// `failures` is the recorded series of failed jobs, through which deleted jobs are counted too. It may
    /// be null.
    WallFigure(const Analysis &analysis, const SeriesSet *failures);

    QString id() const override { return u"wall"_s; }
    QString title() const override { return tr("Overview"); }
    QString subtitle() const override { return {}; }
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;

private:
    void drawAttention(Canvas &canvas, const QRectF &area) const;

    std::vector<Headline> m_headlines;
    std::vector<AttentionItem> m_attention;
    bool m_isSettled;
};

} // namespace batchscope
