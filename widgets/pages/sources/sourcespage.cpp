#include "widgets/pages/sources/sourcespage.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/kit/controls.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace batchscope {
namespace {

constexpr int stateColumn = 1;

} // namespace

SourcesPage::SourcesPage()
    : TablePage(u"sourcesPage"_s, sourcesTable({}), tr("Filter sources")),
      m_heading(makeLabel({}, "heading")),
      m_detail(makeParagraph("muted")),
      m_fix(makeParagraph())
{
    view().setAccessibleName(tr("Sources"));
    view().sortByColumn(stateColumn, Qt::AscendingOrder);
    auto *namespaces = new QPushButton(tr("Namespaces to read…"));
    connect(namespaces, &QPushButton::clicked, this, &SourcesPage::namespacesWanted);
    addControl(namespaces);
    auto *scraping = new QPushButton(tr("Scraping…"));
    connect(scraping, &QPushButton::clicked, this, &SourcesPage::scrapingWanted);
    addControl(scraping);
    auto *prometheus = new QPushButton(tr("Prometheus…"));
    connect(prometheus, &QPushButton::clicked, this, &SourcesPage::prometheusWanted);
    addControl(prometheus);

    m_fix->setObjectName(u"fix"_s);
    QFrame *card = makeCard();
    card->setMinimumHeight(fontMetrics().height() * 7);
    auto *layout = new QVBoxLayout(card);
    layout->setContentsMargins(16, 12, 16, 12);
    for (QLabel *label : {m_heading, m_detail, m_fix})
        layout->addWidget(label);
    layout->addStretch();
    addBelow(card);

    connect(&view().rows(), &TableModel::refreshed, this, &SourcesPage::explainChosen);
    connect(view().selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &SourcesPage::explainChosen);
}

void SourcesPage::setAnalysis(const AnalysisPtr &analysis)
{
    if (analysis) {
        m_sources = analysis->sources;
        showRows(sourcesTable(*analysis), summarise(*analysis));
    } else {
        m_sources.clear();
        clearRows();
    }
}

void SourcesPage::explainChosen()
{
    const TableModel &rows = view().rows();
    if (rows.rowCount() == 0) {
        for (QLabel *label : {m_heading, m_detail, m_fix})
            label->clear();
        return;
    }
    // If no row is chosen, explain the first. That is the worst source, unless the operator has sorted the
    // table.
    const Source &source =
        findSource(m_sources, QString::fromUtf8(rows.key(std::max(view().currentIndex().row(), 0))));
    m_heading->setText(tr("%1: %2").arg(source.name, labelOf(source.state)));
    m_detail->setText(source.detail.isEmpty() ? source.purpose + u'.' : source.detail);
    m_fix->setText(source.fix.isEmpty() && !source.hasFailed() ? tr("Nothing to mend.") : source.fix);
}

TablePage::Summary SourcesPage::summarise(const Provenance &from)
{
    const auto failed = std::ranges::count_if(from.sources, &Source::hasFailed);
    QStringList parts{failed > 0 ? countOf(failed, "source needs attention", "sources need attention")
                                 : countOf(std::ssize(from.sources), "source", "sources")};
    if (!from.link.serverVersion.isEmpty())
        parts.append(tr("Kubernetes %1").arg(plainLine(from.link.serverVersion, 40)));
    return {parts.join(u" · "_s)};
}

} // namespace batchscope
