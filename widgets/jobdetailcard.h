#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/jobdetail.h"

#include <QDeadlineTimer>
#include <QFrame>
#include <QFutureWatcher>

class QLabel;

namespace batchscope {

class TwoLineList;

/// One job: why it waits, what is wrong with it, and its timeline, pods and events. Hidden without one.
class JobDetailCard : public QFrame
{
    Q_OBJECT

public:
    using Fetch = std::function<QFuture<JobDetail>(const Uid &)>;

    explicit JobDetailCard(Fetch fetch);

    void setJob(const JobRow *job, Timestamp now);

signals:
    void closeWanted();

private:
    void fill();

    Fetch m_fetch;
    Uid m_uid;
    int m_section = 0;
    std::optional<JobDetail> m_detail;
    QFutureWatcher<JobDetail> m_answer;
    QDeadlineTimer m_fresh;
    QLabel *m_title;
    QLabel *m_facts;
    QLabel *m_why;
    TwoLineList *m_list;
};

} // namespace batchscope
