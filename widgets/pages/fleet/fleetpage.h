#pragma once

#include "models/fleet/fleet.h"
#include "widgets/charts/figurecard.h"
#include "widgets/pages/tablepage.h"
class QComboBox;

namespace batchscope {

/// The chosen contexts side by side, above a search through all their jobs.
class FleetPage : public TablePage
{
    Q_OBJECT

public:
    FleetPage();

    QString title() const override { return tr("Fleet"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_8; }
    bool followsTimeRange() const override { return false; }
    bool needsCluster() const override { return false; }
    /// The open context's own analysis is not for this page.
    void setAnalysis(const AnalysisPtr & /*analysis*/) override {}
    /// Null while it loads.
    void setFleet(const FleetPtr &fleet);
    void setGroups(const QStringList &groups, const QString &chosen);

signals:
    /// Empty for all contexts.
    void groupChosen(const QString &group);
    void namesWanted();
    void refreshWanted();

private:
    static Summary summarise(const FleetPtr &fleet);

    QComboBox *m_groupBox;
    std::array<FigureCard *, 2> m_cards;
    QWidget *m_scrolling;
};

} // namespace batchscope
