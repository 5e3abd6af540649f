#include "widgets/pages/findings/findingspage.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/charts/figures/figure.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/copybutton.h"
#include "widgets/kit/linkedlabel.h"

#include <QBoxLayout>

namespace batchscope {

FindingsPage::FindingsPage()
    : TablePage(u"findingsPage"_s, findingsTable({}, {}), tr("Filter by kind or name"), 1),
      m_card(makeCard()),
      m_heading(new LinkedLabel("heading")),
      m_text(new LinkedLabel),
      m_copy(new CopyButton(tr("Copy the command")))
{
    view().setAccessibleName(tr("Findings"));
    m_text->setObjectName(u"finding"_s);
    m_card->setMinimumHeight(fontMetrics().height() * 7);
    auto *layout = new QVBoxLayout(m_card);
    layout->setContentsMargins(16, 12, 16, 12);
    auto *header = new QHBoxLayout;
    header->addWidget(m_heading, 1);
    header->addWidget(m_copy, 0, Qt::AlignTop);
    layout->addLayout(header);
    layout->addWidget(m_text);
    layout->addStretch();
    addBelow(m_card);
    connect(&view().rows(), &TableModel::refreshed, this, &FindingsPage::explainChosen);
    connect(view().selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &FindingsPage::explainChosen);
}

void FindingsPage::setAnalysis(const AnalysisPtr &analysis)
{
    m_findings = analysis ? analysis->findings.rows : SharedRows<Finding>();
    if (!analysis) {
        clearRows();
        return;
    }
    const Coverage coverage = analysis->findings.coverage;
    const QString whenEmpty =
        !analysis->isSettled()      ? tr("Loading…")
        : coverage == Coverage::All ? tr("Batchscope has found nothing wrong.")
        : analysis->isPast ? tr("Nothing was wrong in what history has, but it lacks a part of that time.")
                           : tr("Nothing is wrong in what can be read. Sources says what cannot.");
    showRows(findingsTable(*analysis, m_findings),
             {coverage == Coverage::None
                  ? QString()
                  : qualified(countOf(std::ssize(m_findings), "finding", "findings"), coverage, {}),
              whenEmpty});
}

void FindingsPage::explainChosen()
{
    // If no row is chosen, explain the first. That has the most GPUs at stake, unless the operator has sorted
    // the table.
    const QByteArray key = !view().chosenKey().isEmpty() || view().rows().rowCount() == 0
                               ? view().chosenKey()
                               : view().rows().key(0);
    const QString id = QString::fromUtf8(key);
    const auto finding = std::ranges::find_if(
        m_findings, [&](const Finding &one) { return id.endsWith(one.subject) && one.id() == id; });
    m_card->setVisible(finding != m_findings.end());
    if (finding == m_findings.end())
        return;
    m_heading->setLinkedText(tr("%1: %2").arg(labelOf(finding->kind), plainLine(finding->subject)),
                             {{finding->subject, Drilldown::toSubjectOf(*finding)}});
    m_copy->setContent(finding->command);
    std::vector<NamedLink> links{{finding->node, Drilldown::toNode(finding->node)}};
    for (const QString &job : finding->otherJobs)
        links.push_back({job, Drilldown::toJob({}, job)});
    m_text->setLinkedText(plainLine(finding->message) + u'\n' + plainLine(finding->nextStep), links);
}

} // namespace batchscope
