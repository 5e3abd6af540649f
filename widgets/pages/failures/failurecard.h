#pragma once

#include "models/analysis/jobdetail.h"
#include "models/history/failurereport.h"
#include "widgets/kit/asked.h"
#include "widgets/kit/detailcard.h"

namespace batchscope {

class LogView;

/// Shows one failure with the end of its log. The log comes from the pod while that exists, and otherwise
/// from history.
class FailureCard : public DetailCard
{
    Q_OBJECT

public:
    using Fetch = std::function<QFuture<FailureLog>(const Uid &)>;

    explicit FailureCard(Fetch fetch);

    void setJob(const FailedJob *job);

private:
    void showJob();
    std::optional<std::vector<TwoLineList::Row>> rowsIn(int /*section*/) const override
    {
        return std::nullopt;
    }

    Fetch m_fetch;
    std::optional<FailedJob> m_job;
    LogView *m_tail;
    QToolButton *m_open;
    Asked<FailureLog> m_log;
};

} // namespace batchscope
