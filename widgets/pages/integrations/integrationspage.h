#pragma once

#include "widgets/charts/adoptioncard.h"
#include "widgets/pages/tablepage.h"

namespace batchscope {

/// Each Kueue integration: how its use has changed, and how much it is used and bypassed now.
class IntegrationsPage : public TablePage
{
    Q_OBJECT

public:
    IntegrationsPage(AdoptionCard::Fetch fetch, const Clock &clock);

    Drilldown::Page id() const override { return Drilldown::Page::Integrations; }
    QString title() const override { return tr("Integrations"); }
    QKeySequence shortcut() const override { return Qt::CTRL | Qt::Key_4; }
    QString manualSection() const override { return u"adoption.md"_s; }
    void setAnalysis(const AnalysisPtr &analysis) override;

private:
    void showWithHistory();

    std::optional<Provenance> m_from; ///< Empty while no context is shown.
    Listing<IntegrationRow> m_integrations;
    AdoptionCard *m_adoption;
};

} // namespace batchscope
