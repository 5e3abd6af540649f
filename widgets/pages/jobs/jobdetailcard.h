#pragma once

#include "models/analysis/jobdetail.h"
#include "models/analysis/jobrows.h"
#include "models/analysis/scope.h"
#include "widgets/kit/asked.h"
#include "widgets/kit/detailcard.h"
#include "widgets/kit/twolinelist.h"

namespace batchscope {

class ChecklistView;

/// One job: what it asks for, why it waits and what is in its way, and its timeline, pods and events.
class JobDetailCard : public DetailCard
{
    Q_OBJECT

public:
    using Fetch = std::function<QFuture<JobDetail>(const Uid &)>;

    explicit JobDetailCard(Fetch fetch);

    void setJob(const JobRow *job, const Scope &scope);

private:
    void showJob();
    std::optional<std::vector<TwoLineList::Row>> rowsIn(int section) const override;

    Fetch m_fetch;
    std::optional<JobRow> m_job;
    Scope m_scope;
    ChecklistView *m_checklist;
    Asked<JobDetail> m_detail;
};

} // namespace batchscope
