#include "widgets/pages/fleet/fleetpage.h"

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
    : TablePage(u"fleetPage"_s, fleetJobsTable(nullptr), 0, tr("Search for a job in every cluster")),
      m_groupBox(makeComboBox(u"fleetGroup"_s, tr("Group of contexts"))),
      m_cards{new FigureCard(FleetFigure(nullptr, FleetFigure::Part::Clusters)),
              new FigureCard(FleetFigure(nullptr, FleetFigure::Part::Integrations))}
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
    setFleet(nullptr);
}

void FleetPage::setGroups(const QStringList &groups, const QString &chosen)
{
    m_groupBox->clear();
    m_groupBox->addItem(tr("All contexts"));
    for (const QString &group : groups)
        m_groupBox->addItem(plainLine(group, 60), group);
    m_groupBox->setCurrentIndex(int(groups.indexOf(chosen)) + 1);
}

void FleetPage::setFleet(const FleetPtr &fleet)
{
    showRows(fleetJobsTable(fleet), summarise(fleet));
    const auto clusters = std::make_shared<FleetFigure>(fleet, FleetFigure::Part::Clusters);
    m_cards[0]->setFigure(clusters);
    m_cards[1]->setFigure(std::make_shared<FleetFigure>(fleet, FleetFigure::Part::Integrations));

    const int line = fontMetrics().height();
    const int wanted = std::max(
        5 * line + qRound(clusters->wantedHeight() * fontInfo().pixelSize() / figureTextPixels), 13 * line);
    for (FigureCard *card : m_cards)
        card->setMinimumHeight(wanted);
    m_scrolling->setFixedHeight(std::min(wanted, std::max(height() * 3 / 5, 17 * line)));
}

TablePage::Summary FleetPage::summarise(const FleetPtr &fleet)
{
    if (!fleet)
        return {{}, tr("Loading…")};
    if (fleet->answered == 0)
        return {fleet->describeCoverage(), tr("No cluster has answered.")};
    return {tr("%1 in %2").arg(countOf(std::ssize(fleet->jobs), "job", "jobs"), fleet->describeCoverage()),
            tr("No jobs.")};
}

} // namespace batchscope
