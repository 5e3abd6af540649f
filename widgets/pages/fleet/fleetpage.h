#pragma once

#include "models/fleet/fleet.h"
#include "widgets/charts/adoptioncard.h"
#include "widgets/pages/tablepage.h"
class QComboBox;

namespace batchscope {

/// The chosen contexts side by side: above a search through all their jobs, or by the integrations that they
/// use.
class FleetPage : public TablePage
{
    Q_OBJECT

public:
    FleetPage(AdoptionCard::Fetch fetchAdoption, const Clock &clock);

    Drilldown::Page id() const override { return Drilldown::Page::Fleet; }
    QString title() const override { return tr("Fleet"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_8; }
    bool needsCluster() const override { return false; }
    /// The open context's own analysis is not for this page.
    void setAnalysis(const AnalysisPtr & /*analysis*/) override {}
    /// Null while it loads.
    void setFleet(const FleetPtr &fleet);
    /// It keeps its filter and its chosen row for the next fleet.
    void dropFleet();
    void setGroups(const QStringList &groups, const QString &chosen);
    /// The contexts whose history nothing records.
    void setUnrecorded(const QStringList &contexts);

signals:
    /// Empty for all contexts.
    void groupChosen(const QString &group);
    void contextsWanted();
    void refreshWanted();

private:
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
