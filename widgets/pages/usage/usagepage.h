#pragma once

#include "models/history/usage.h"
#include "widgets/charts/figurecard.h"
#include "widgets/charts/figures/usagefigure.h"
#include "widgets/kit/asked.h"
#include "widgets/kit/periodpicker.h"
#include "widgets/pages/tablepage.h"

#include <QShowEvent>

class QComboBox;
class QLineEdit;

namespace batchscope {

/// Who used what over a period, from history.
class UsagePage : public TablePage
{
    Q_OBJECT

public:
    using Fetch = std::function<QFuture<UsagePtr>(const UsageQuery &, bool wholeFleet)>;

    UsagePage(Fetch fetch, Clock clock);

    Drilldown::Page id() const override { return Drilldown::Page::Usage; }
    QString title() const override { return tr("Usage"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_9; }
    QString manualSection() const override { return u"usage.md"_s; }
    bool needsCluster() const override { return false; }
    /// Takes only the namespace filter from the analysis, because the page's data comes from history. Null
    /// means that another context has opened.
    void setAnalysis(const AnalysisPtr &analysis) override;
    void setPreferences(const Preferences &preferences);
    void narrowTo(const Drilldown &drilldown) override;
    Drilldown place() const override;

signals:
    void teamLabelChosen(const QString &label);

protected:
    void showEvent(QShowEvent *event) override;

private:
    enum class Shown { Hours, Capacity, Demand };

    static Summary summarise(const UsagePtr &usage);

    void ask();
    void showAnswer();

    Fetch m_fetch;
    Clock m_clock;
    QStringList m_namespaces;
    int m_contextsOpened = 0;
    bool m_wholeFleet = false;
    QString m_teamLabel;
    Prices m_prices;
    Shown m_shown = Shown::Hours;

    UsageGrouping m_grouping = UsageGrouping::Team;
    FigureCard *m_card;
    PeriodPicker *m_period;
    QComboBox *m_groupingBox;
    QLineEdit *m_teamField;
    QLabel *m_score;
    Asked<UsagePtr> m_answer;
};

} // namespace batchscope
