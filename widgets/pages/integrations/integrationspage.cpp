#include "widgets/pages/integrations/integrationspage.h"

#include "models/items/tables.h"

namespace batchscope {

IntegrationsPage::IntegrationsPage(Timeline &timeline)
    : TablePage(u"integrationsPage"_s, integrationsPageTable(), 0, tr("Filter integrations")),
      m_created(timeline, this)
{
    constexpr int managedColumn = 3;
    view().setAccessibleName(tr("Integrations"));
    view().sortByColumn(managedColumn, Qt::DescendingOrder);
    connect(&m_created, &SeriesFeed::changed, this, &IntegrationsPage::showWithHistory);
}

void IntegrationsPage::setAnalysis(const AnalysisPtr &analysis)
{
    m_latest = analysis;
    const SeriesQuery created{.metric = metric::counting(u"jobs"_s, u"created"_s),
                              .mode = SeriesQuery::Mode::Increase,
                              .groupBy = {u"resource"_s},
                              .namespaces = analysis ? analysis->settings.namespaces : QStringList()};
    m_created.setQuery(analysis ? std::optional(created) : std::nullopt);
    showWithHistory();
}

void IntegrationsPage::showWithHistory()
{
    if (!m_latest) {
        TablePage::setAnalysis(nullptr);
        return;
    }
    const auto shown = std::make_shared<Analysis>(Analysis{.catalogue = m_latest->catalogue,
                                                           .sources = m_latest->sources,
                                                           .schedulers = m_latest->schedulers,
                                                           .integrations = m_latest->integrations});
    const std::optional<SeriesSet> &created = m_created.data();
    std::vector<IntegrationRow> rows = shown->integrations.rows.all();
    for (IntegrationRow &row : rows) {
        if (!created || !row.framework || row.framework->isMadeOfPods() || !row.managedJobs)
            continue;
        const auto series = std::ranges::find(created->series, row.framework->resourceName(),
                                              [](const Series &one) { return one.labels[u"resource"_s]; });
        if (series != created->series.end() || created->recordedShare() > 0)
            row.createdInRange = series == created->series.end() ? 0 : qRound64(series->overall);
    }
    shown->integrations.rows = std::move(rows);
    TablePage::setAnalysis(shown);
}

TablePage::Summary IntegrationsPage::summarise(const Analysis &analysis) const
{
    const Source &configuration = analysis.integrationsSource();
    const QString recorded = m_created.data() ? describeRecording(*m_created.data()) : tr("loading history");
    return {qualified(tr("%1 · %2").arg(recorded, plainLine(configuration.detail)),
                      analysis.integrations.coverage, {&configuration})};
}

} // namespace batchscope
