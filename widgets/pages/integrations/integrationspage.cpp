#include "widgets/pages/integrations/integrationspage.h"

#include "models/items/tables.h"
#include "models/metrics/observation.h"

namespace batchscope {

IntegrationsPage::IntegrationsPage(Timeline &timeline)
    : TablePage(u"integrationsPage"_s, integrationsPageTable({}, {}), 0, tr("Filter integrations")),
      m_created(timeline, this)
{
    constexpr int managedColumn = 3;
    view().setAccessibleName(tr("Integrations"));
    view().sortByColumn(managedColumn, Qt::DescendingOrder);
    connect(&m_created, &SeriesFeed::changed, this, &IntegrationsPage::showWithHistory);
}

void IntegrationsPage::setAnalysis(const AnalysisPtr &analysis)
{
    m_from = analysis ? std::optional(analysis->provenance()) : std::nullopt;
    m_integrations = analysis ? analysis->integrations : Listing<IntegrationRow>();
    const SeriesQuery created{.metric = metric::counting(u"jobs"_s, u"created"_s),
                              .mode = SeriesQuery::Mode::Increase,
                              .groupBy = {u"resource"_s},
                              .namespaces = analysis ? analysis->settings.namespaces : QStringList()};
    m_created.setQuery(analysis ? std::optional(created) : std::nullopt);
    showWithHistory();
}

void IntegrationsPage::showWithHistory()
{
    if (!m_from) {
        clearRows();
        return;
    }
    const std::shared_ptr<const SeriesSet> &created = m_created.data();
    std::vector<IntegrationRow> rows = m_integrations.rows.all();
    for (IntegrationRow &row : rows) {
        if (!created || !row.framework || !row.managedJobs)
            continue;
        const auto series = std::ranges::find(created->series, row.framework->resourceName(),
                                              [](const Series &one) { return one.labels[u"resource"_s]; });
        if (series != created->series.end() || created->recordedShare() > 0)
            row.createdInRange = series == created->series.end() ? 0 : qRound64(series->overall);
    }
    showRows(integrationsPageTable(*m_from, std::move(rows)), summarise());
}

TablePage::Summary IntegrationsPage::summarise() const
{
    const Source &configuration = m_from->integrationsSource();
    const QString recorded = m_created.data() ? describeRecording(*m_created.data()) : tr("loading history");
    return {qualified(tr("%1 · %2").arg(recorded, plainLine(configuration.detail)), m_integrations.coverage,
                      {&configuration})};
}

} // namespace batchscope
