#include "widgets/charts/digest/digestfile.h"

#include "widgets/charts/figures/demandfigure.h"
#include "widgets/charts/figures/usagefigure.h"

namespace batchscope {

std::optional<DigestFormat> digestFormatOf(const QString &fileName)
{
    if (fileName.endsWith(u".pdf", Qt::CaseInsensitive))
        return DigestFormat::Pdf;
    if (fileName.endsWith(u".html", Qt::CaseInsensitive) || fileName.endsWith(u".htm", Qt::CaseInsensitive))
        return DigestFormat::Html;
    return std::nullopt;
}

Encode drawDigest(const Digest &digest, DigestFormat format)
{
    return [content = format == DigestFormat::Pdf ? digestAsPdf(digest) : digestAsHtml(digest)] {
        return content;
    };
}

DigestPicture DigestPicture::of(const Digest &digest, Digest::Picture picture, double width)
{
    const UsagePtr &usage = digest.sharedUsage();
    const auto withRows = [width](const FigurePtr &figure) {
        // Limit the chart's height. The table below the chart has the rows that do not fit.
        constexpr double tallest = 300;
        return DigestPicture{figure, {width, std::min(figure->heightForAllRows() * 1.2 + 12, tallest)}};
    };
    switch (picture) {
    case Digest::Picture::Teams:
        return withRows(std::make_shared<UsageFigure>(usage, UsageGrouping::Team));
    case Digest::Picture::Capacity:
        return withRows(std::make_shared<CapacityFigure>(usage));
    case Digest::Picture::Demand: {
        const auto figure = std::make_shared<DemandFigure>(usage);
        return {figure, {width, figure->heightAt(width)}};
    }
    case Digest::Picture::None:
        break;
    }
    return {};
}

} // namespace batchscope
