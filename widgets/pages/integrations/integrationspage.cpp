#include "widgets/pages/integrations/integrationspage.h"

#include "models/items/tables.h"
#include "widgets/kit/controls.h"

#include <QVBoxLayout>

namespace batchscope {

IntegrationsPage::IntegrationsPage(AdoptionCard::Fetch fetch, const Clock &clock)
    : TablePage(u"integrationsPage"_s, integrationsPageTable({}, {}, nullptr), tr("Filter integrations")),
      m_adoption(new AdoptionCard(u"integrations"_s, std::move(fetch), clock))
{
    view().setAccessibleName(tr("Integrations"));
    view().sortByColumn(view().columnWithKey(u"Managed"_s), Qt::DescendingOrder);

    adopt(*m_adoption);
    m_adoption->addControl(&m_adoption->picker());
    connect(m_adoption, &AdoptionCard::answered, this, &IntegrationsPage::showWithHistory);
    addPane(makeScrolling(m_adoption));
}

void IntegrationsPage::setAnalysis(const AnalysisPtr &analysis)
{
    m_from = analysis ? std::optional(analysis->provenance()) : std::nullopt;
    m_integrations = analysis ? analysis->integrations : Listing<IntegrationRow>();
    m_adoption->setSubject(
        analysis ? analysis->context.name + u'\n' + analysis->settings.namespaces.join(u',') : QString());
    showWithHistory();
}

void IntegrationsPage::showWithHistory()
{
    if (!m_from) {
        clearRows();
        return;
    }

    const Source &configuration = m_from->integrationsSource();
    showRows(integrationsPageTable(*m_from, m_integrations.rows, m_adoption->adoption()),
             {qualified(tr("The jobs that exist now · %1").arg(plainLine(configuration.detail)),
                        m_integrations.coverage, {&configuration})});
}

} // namespace batchscope
