#pragma once

#include "models/fleet/fleet.h"
#include "widgets/charts/adoptioncard.h"
#include "widgets/pages/tablepage.h"
class QComboBox;

namespace batchscope {

/// Compares the chosen contexts. One view shows the clusters above a table of all their jobs. The others show
/// the integrations that the clusters use, now and over time.
class FleetPage : public TablePage
{
    Q_OBJECT

public:
    FleetPage(AdoptionCard::Fetch fetchAdoption, const Clock &clock);

    Drilldown::Page id() const override { return Drilldown::Page::Fleet; }
    QString title() const override { return tr("Fleet"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_8; }
    QString manualSection() const override { return u"fleet.md"_s; }
    bool needsCluster() const override { return false; }
    /// Does nothing, because this page gets its data from `setFleet`.
    void setAnalysis(const AnalysisPtr & /*analysis*/) override {}
    /// `fleet` is null while it loads.
    void setFleet(const FleetPtr &fleet);
    void setGroups(const QStringList &groups, const QString &chosen);
    /// Shows a note that nothing records the history of these contexts.
    void setUnrecorded(const QStringList &contexts);

signals:
    /// `group` is empty for all contexts.
    void groupChosen(const QString &group);
    void contextsWanted();
    void refreshWanted();

private:
    void clear() override { setFleet(nullptr); }
    enum class View { Clusters, Integrations, Adoption };

    void showView();
    static Summary summarise(const FleetPtr &fleet);

    QComboBox *m_groupBox;
    View m_shown = View::Clusters;
    QLabel *m_unrecorded;
    FigureCard *m_clusters;
    FigureCard *m_integrations;
    AdoptionCard *m_adoption;
};

} // namespace batchscope
