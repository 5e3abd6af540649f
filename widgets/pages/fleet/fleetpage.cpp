#include "widgets/pages/fleet/fleetpage.h"

#include "models/items/tables.h"
#include "models/support/format.h"
#include "widgets/charts/figures/fleetfigure.h"
#include "widgets/kit/controls.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QHBoxLayout>
#include <QPushButton>

namespace batchscope {

FleetPage::FleetPage(AdoptionCard::Fetch fetchAdoption, const Clock &clock)
    : TablePage(u"fleetPage"_s, fleetJobsTable(nullptr), tr("Search for a job in every cluster")),
      m_groupBox(makeComboBox(u"fleetGroup"_s, tr("Group of contexts"))),
      m_unrecorded(new ElidedLabel("muted")),
      m_clusters(new FigureCard(FleetFigure(nullptr))),
      m_integrations(new FigureCard(AdoptionFigure::ofPresent(nullptr))),
      m_adoption(new AdoptionCard(u"fleet"_s, std::move(fetchAdoption), clock))
{
    view().setAccessibleName(tr("Jobs of all clusters"));
    view().sortByColumn(0, Qt::AscendingOrder);

    auto *cards = new QHBoxLayout;
    for (FigureCard *card : {m_clusters, m_integrations, static_cast<FigureCard *>(m_adoption)}) {
        cards->addWidget(card);
        adopt(*card);
    }
    m_adoption->addControl(&m_adoption->picker());
    m_adoption->forbidPinning();
    addPane(makeScrolling(cards));

    auto *names = new QPushButton(tr("Contexts…"));
    auto *refresh = new QPushButton(tr("Refresh"));
    refresh->setToolTip(tr("Read every cluster now, and try again to sign in"));
    connect(names, &QPushButton::clicked, this, &FleetPage::contextsWanted);
    connect(refresh, &QPushButton::clicked, this, &FleetPage::refreshWanted);
    connect(m_groupBox, &QComboBox::activated, this,
            [this](int index) { emit groupChosen(m_groupBox->itemData(index).toString()); });
    m_unrecorded->setObjectName(u"unrecorded"_s);
    m_unrecorded->hide();
    addAbove(m_unrecorded);
    QWidget *views =
        new Segments(tr("View"), {tr("Clusters and jobs"), tr("Integrations now"), tr("Adoption over time")},
                     0, [this](int index) {
                         m_shown = View(index);
                         showView();
                     });
    addAbove(makeRow({m_groupBox, views, nullptr, names, refresh}));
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

void FleetPage::setUnrecorded(const QStringList &contexts)
{
    m_unrecorded->setText(tr("Nothing records the history of %1. To start, tick \"Keep recording\" under "
                             "Contexts, or run \"batchscope serve --all-contexts\".")
                              .arg(shortList(contexts)));
    m_unrecorded->setVisible(!contexts.isEmpty());
}

void FleetPage::setFleet(const FleetPtr &fleet)
{
    showRows(fleetJobsTable(fleet), summarise(fleet));
    const auto clusters = std::make_shared<FleetFigure>(fleet);
    m_clusters->setFigure(clusters);
    m_clusters->setMinimumHeight(
        std::max(m_clusters->sizeFor({0, clusters->wantedHeight()}).height(), 11 * fontMetrics().height()));
    const auto integrations = std::make_shared<AdoptionFigure>(AdoptionFigure::ofPresent(fleet));
    m_integrations->setFigure(integrations);
    m_integrations->setMinimumSize(m_integrations->sizeFor(integrations->leastArea()));

    QStringList contexts;
    for (const Fleet::Member &member : fleet ? fleet->clusters : std::vector<Fleet::Member>())
        contexts += member.contexts();
    contexts.sort();
    m_adoption->setSubject(contexts.join(u'\n'));
    showView();
}

void FleetPage::showView()
{
    m_clusters->setVisible(m_shown == View::Clusters);
    m_integrations->setVisible(m_shown == View::Integrations);
    m_adoption->setVisible(m_shown == View::Adoption);
    setTableShown(m_shown == View::Clusters);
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
