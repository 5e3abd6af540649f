#pragma once

#include "widgets/pages/page.h"

class QGridLayout;
class QLabel;
class QMenu;
class QToolButton;

namespace batchscope {

class FigureCard;
class HeadlineStrip;
class Timeline;
class TwoLineList;

class OverviewPage : public Page
{
    Q_OBJECT

public:
    explicit OverviewPage(Timeline &timeline);

    QString title() const override { return tr("Overview"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_1; }
    void setAnalysis(const AnalysisPtr &analysis) override;

signals:
    void snoozeWanted(const QStringList &findings, batchscope::Duration length);
    void wakeWanted();

private:
    FigureCard *makeNodeLoadCard();
    QWidget *makeAttentionCard();

    void offerSnooze(QPoint position);
    void addSnoozeActions(QMenu &menu, const QStringList &findings);
    void showPins(const QList<SeriesQuery> &pins);

    Timeline &m_timeline;
    QGridLayout *m_grid;
    QList<SeriesQuery> m_pins;
    std::vector<FigureCard *> m_pinnedCards;
    HeadlineStrip *m_headlines;
    std::vector<FigureCard *> m_cards;
    TwoLineList *m_attentionList;
    QLabel *m_allWell;
    QToolButton *m_wake;
    QToolButton *m_snooze;
    std::vector<AttentionItem> m_attention;
};

} // namespace batchscope
