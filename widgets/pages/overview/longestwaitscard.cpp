#include "widgets/pages/overview/longestwaitscard.h"

#include "models/simulation/forecastwording.h"
#include "widgets/kit/controls.h"
#include "widgets/kit/twolinelist.h"

#include <QVBoxLayout>

namespace batchscope {

LongestWaitsCard::LongestWaitsCard() : m_list(new TwoLineList)
{
    setProperty("role", u"card"_s);
    QLabel *heading = makeLabel(tr("Longest forecast waits"), "heading");
    heading->setContentsMargins(8, 0, 0, 0);
    heading->setToolTip(asTooltip(tr("The waiting jobs that are likely to start last, by a model of the "
                                     "scheduler. A job without a forecast may wait longer still.")));
    m_list->setObjectName(u"longestWaits"_s);
    m_list->setAccessibleName(heading->text());
    m_list->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 10, 12, 6);
    layout->setSpacing(2);
    layout->addWidget(heading);
    layout->addWidget(m_list);
    hide();
}

void LongestWaitsCard::setWaits(const std::vector<ForecastWait> &waits, Timestamp now)
{
    std::vector<TwoLineList::Row> rows;
    rows.reserve(waits.size());
    for (const auto &[job, forecast] : waits)
        rows.push_back({.title = job->qualifiedName(),
                        .tag = describeAsEstimate(*forecast, now),
                        .link = Drilldown::toJob(job->uid, job->qualifiedName())});
    m_list->setRows(rows);
    if (!rows.empty())
        m_list->setFixedHeight(m_list->count() * m_list->sizeHintForRow(0));
    setVisible(!rows.empty());
}

} // namespace batchscope
