#include "widgets/pages/fleet/fleetpage.h"

#include "models/fleet/fleet.h"
#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/charts/figures/fleetfigures.h"
#include "widgets/kit/controls.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QHBoxLayout>
#include <QPushButton>

namespace batchscope {

FleetPage::FleetPage()
    : TablePage(u"fleetPage"_s, fleetJobsTable(), 0, tr("Search for a job in every cluster")),
      m_groupBox(makeComboBox(u"fleetGroup"_s, tr("Group of contexts"))),
      m_cards{new FigureCard(std::make_unique<FleetFigure>(FleetFigure::Part::Clusters)),
              new FigureCard(std::make_unique<FleetFigure>(FleetFigure::Part::Integrations))}
{
    view().setAccessibleName(tr("Jobs of all clusters"));
    view().sortByColumn(0, Qt::AscendingOrder);
    connect(&view(), &QAbstractItemView::activated, this, [this](const QModelIndex &index) {
        const QByteArray key = view().rows().key(index.row());
        const qsizetype split = key.indexOf('\n');
        emit drilled({.page = Drilldown::Page::Jobs,
                      .text = index.siblingAtColumn(0).data().toString(),
                      .key = key.first(split),
                      .context = QString::fromUtf8(key.sliced(split + 1))});
    });

    auto *cards = new QHBoxLayout;
    cards->setSpacing(12);
    for (int stretch = 5; FigureCard * card : m_cards) {
        cards->addWidget(card, stretch--);
        adopt(*card);
    }
    m_scrolling = makeScrolling(cards);
    addAbove(m_scrolling);

    auto *names = new QPushButton(tr("Aliases and groups…"));
    auto *refresh = new QPushButton(tr("Refresh"));
    refresh->setToolTip(tr("Read every cluster now, and try again to sign in"));
    connect(names, &QPushButton::clicked, this, &FleetPage::namesWanted);
    connect(refresh, &QPushButton::clicked, this, &FleetPage::refreshWanted);
    connect(m_groupBox, &QComboBox::activated, this,
            [this](int index) { emit groupChosen(m_groupBox->itemData(index).toString()); });
    addAbove(makeRow({m_groupBox, names, nullptr, refresh}));
    setFleet(std::make_shared<Analysis>());
}

void FleetPage::setGroups(const QStringList &groups, const QString &chosen)
{
    m_groupBox->clear();
    m_groupBox->addItem(tr("All contexts"));
    for (const QString &group : groups)
        m_groupBox->addItem(plainLine(group, 60), group);
    m_groupBox->setCurrentIndex(int(groups.indexOf(chosen)) + 1);
}

void FleetPage::setFleet(const AnalysisPtr &analysis)
{
    TablePage::setAnalysis(analysis);
    const int line = fontMetrics().height();
    const int wanted = std::max(
        5 * line + qRound(FleetFigure::heightFor(*analysis) * fontInfo().pixelSize() / figureTextPixels),
        13 * line);
    for (FigureCard *card : m_cards) {
        card->setAnalysis(analysis);
        card->setMinimumHeight(wanted);
    }
    m_scrolling->setFixedHeight(std::min(wanted, std::max(height() * 3 / 5, 17 * line)));
}

TablePage::Summary FleetPage::summarise(const Analysis &analysis) const
{
    if (!analysis.fleet)
        return {{}, tr("Loading…")};
    if (analysis.fleet->answered == 0)
        return {analysis.fleet->describeCoverage(), tr("No cluster has answered.")};
    return {tr("%1 in %2")
                .arg(countOf(std::ssize(analysis.fleet->jobs), "job", "jobs"),
                     analysis.fleet->describeCoverage()),
            tr("No jobs.")};
}

} // namespace batchscope
