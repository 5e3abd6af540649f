#include "widgets/pages/page.h"

#include "widgets/charts/figurecard.h"

namespace batchscope {

void Page::dropRows()
{
    const Drilldown before = place();
    clear();
    narrowTo(before);
}

void Page::adopt(const FigureCard &card)
{
    connect(&card, &FigureCard::exported, this, &Page::outcomeReady);
    connect(&card, &FigureCard::pinWanted, this, &Page::pinWanted);
}

} // namespace batchscope
