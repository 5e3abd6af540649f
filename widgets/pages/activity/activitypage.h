#pragma once

#include "widgets/charts/figures/timecharts.h"
#include "widgets/pages/activity/eventsdialog.h"
#include "widgets/pages/page.h"

class QHBoxLayout;

namespace batchscope {

class ActivityTotals;
class TimeCard;
class Timeline;

/// What happened to jobs over the time range, and to what they own.
class ActivityPage : public Page
{
    Q_OBJECT

public:
    ActivityPage(Timeline &timeline, EventsDialog::Fetch fetchEvents);

    Drilldown::Page id() const override { return Drilldown::Page::Activity; }
    QString title() const override { return tr("Activity"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_3; }
    QString manualSection() const override { return u"history.md#activity"_s; }
    void setAnalysis(const AnalysisPtr &analysis) override;

private:
    QHBoxLayout *makeControls(Timeline &timeline);
    void showChoice();

    ActivityChoice m_choice;
    ActivityTotals *m_totals;
    std::vector<TimeCard *> m_cards;
};

} // namespace batchscope
