#pragma once

#include "models/analysis/headlines.h"
#include "widgets/charts/figures/figure.h"

namespace batchscope {

/// Each headline's series over the last day. An entry is missing or null if it has not been read.
using HeadlineTrends = std::map<Headline::Of, std::shared_ptr<const SeriesSet>>;

/// The Overview's row of large figures, each with its trend.
class HeadlinesFigure : public Figure
{
public:
    static constexpr double height = 66;

    HeadlinesFigure(Scope scope, std::vector<Headline> headlines, HeadlineTrends trends);

    QString id() const override { return u"headlines"_s; }
    QString title() const override
    {
        return scope().isPast ? tr("The cluster at that time") : tr("The cluster now");
    }
    QString subtitle() const override;
    void draw(Canvas &canvas, QRectF area) const override;
    Sheet sheet() const override;

private:
    std::vector<Headline> m_headlines;
    HeadlineTrends m_trends;
};

} // namespace batchscope
