#pragma once

#include "models/analysis/jobdetail.h"
#include "models/analysis/jobrows.h"
#include "models/analysis/scope.h"
#include "models/simulation/remedies.h"
#include "widgets/kit/asked.h"
#include "widgets/kit/detailcard.h"
#include "widgets/kit/twolinelist.h"

namespace batchscope {

class ChecklistView;
class FigureView;
class LogView;

/// One job: what it asks for and uses, why it waits or failed, and its log, timeline, pods and events.
class JobDetailCard : public DetailCard
{
    Q_OBJECT

public:
    struct Fetch {
        std::function<QFuture<JobDetail>(const Uid &)> detail;
        std::function<QFuture<FailureLog>(const Uid &)> failureLog;
        std::function<QFuture<std::vector<Remedy>>(const Uid &)> remedies;
    };

    explicit JobDetailCard(Fetch fetch);

    void setJob(const JobRow *job, const Scope &scope);

private:
    void showJob();
    void showUse();
    void showTail();
    void openJobLogs();
    void offerChanges(QMenu &menu);
    std::optional<std::vector<TwoLineList::Row>> rowsIn(int section) const override;

    Fetch m_fetch;
    std::optional<JobRow> m_job;
    Scope m_scope;
    ChecklistView *m_checklist;
    LogView *m_tail;
    FigureView *m_use;
    QToolButton *m_logsButton;
    Asked<JobDetail> m_detail;
    Asked<FailureLog> m_failureLog;
    Asked<std::vector<Remedy>> m_remedies;
};

} // namespace batchscope
