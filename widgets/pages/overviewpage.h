#pragma once

#include "widgets/pages/page.h"

class QLabel;

namespace batchscope {

class FigureCard;
class HeadlineStrip;
class TwoLineList;

class OverviewPage : public Page
{
    Q_OBJECT

public:
    OverviewPage();

    QString title() const override { return tr("Overview"); }
    void setAnalysis(const AnalysisPtr &analysis) override;

signals:
    void drilled(const batchscope::Drilldown &drilldown);
    void exported(const batchscope::Result<QString> &outcome);

private:
    FigureCard *makeNodeLoadCard();
    QWidget *makeAttentionCard();

    HeadlineStrip *m_headlines;
    std::vector<FigureCard *> m_cards;
    TwoLineList *m_attentionList;
    QLabel *m_allWell;
    std::vector<AttentionItem> m_attention;
};

} // namespace batchscope
