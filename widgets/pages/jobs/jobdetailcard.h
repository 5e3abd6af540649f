#pragma once

#include "models/analysis/drilldown.h"
#include "models/analysis/jobdetail.h"
#include "models/analysis/jobrows.h"
#include "widgets/kit/asked.h"
#include "widgets/kit/detailcard.h"
#include "widgets/kit/twolinelist.h"

namespace batchscope {

class ChecklistView;

/// One job: what it asks for, why it waits and what is in its way, and its timeline, pods and events. Hidden
/// without one.
class JobDetailCard : public DetailCard
{
    Q_OBJECT

public:
    using Fetch = std::function<QFuture<JobDetail>(const Uid &)>;

    explicit JobDetailCard(Fetch fetch);

    void setJob(const JobRow *job, Timestamp now);

signals:
    void drilled(const batchscope::Drilldown &drilldown);

private:
    void follow(int section, int row);
    std::optional<std::vector<TwoLineList::Row>> rowsIn(int section) const override;

    Fetch m_fetch;
    ChecklistView *m_checklist;
    Asked<JobDetail> m_detail;
};

} // namespace batchscope
