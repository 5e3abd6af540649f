#pragma once

#include "models/analysis/jobdetail.h"
#include "models/analysis/jobrows.h"
#include "widgets/kit/asked.h"
#include "widgets/kit/detailcard.h"
#include "widgets/kit/twolinelist.h"

namespace batchscope {

/// One job: why it waits, what is wrong with it, and its timeline, pods and events. Hidden without one.
class JobDetailCard : public DetailCard
{
    Q_OBJECT

public:
    using Fetch = std::function<QFuture<JobDetail>(const Uid &)>;

    explicit JobDetailCard(Fetch fetch);

    void setJob(const JobRow *job, Timestamp now);

private:
    std::optional<std::vector<TwoLineList::Row>> rowsIn(int section) const override;

    Fetch m_fetch;
    Asked<JobDetail> m_detail;
};

} // namespace batchscope
