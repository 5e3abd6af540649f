#include "models/demo/operatorpage.h"

#include "models/demo/manifests.h"

namespace batchscope::demo {

void OperatorPage::note(const Job &job)
{
    const QString framework = operatorWordFor(job.habit->kind);
    if (framework.isEmpty())
        return;
    const std::scoped_lock lock(m_mutex);
    static const QMap<Phase, QString> events{{Phase::Waiting, u"created"_s},
                                             {Phase::Succeeded, u"successful"_s},
                                             {Phase::Failed, u"failed"_s},
                                             {Phase::Deleted, u"deleted"_s}};
    if (const QString event = events.value(job.phase); !event.isEmpty()) {
        m_series[uR"(training_operator_jobs_%1_total{framework="%2",job_namespace="%3"})"_s.arg(
            event, framework, job.habit->team)] += int(operatorMiscount(event) + m_random.generateDouble());
    }

    const QString controller = controllerOf(job.habit->kind);
    for (const auto &[bound, reconciles] :
         {std::pair(u"0.025"_s, 3), std::pair(u"0.1"_s, 4), std::pair(u"+Inf"_s, 4)})
        m_series[uR"(controller_runtime_reconcile_time_seconds_bucket{controller="%1",le="%2"})"_s.arg(
            controller, bound)] += reconciles;
    m_series[uR"(controller_runtime_reconcile_errors_total{controller="%1"})"_s.arg(controller)] +=
        m_random.bounded(40) == 0 ? 1 : 0;
    m_series[uR"(workqueue_adds_total{name="%1"})"_s.arg(controller)] += 4;
    m_series[uR"(workqueue_depth{name="%1"})"_s.arg(controller)] = m_random.bounded(6);
}

QByteArray OperatorPage::text() const
{
    const std::scoped_lock lock(m_mutex);
    QByteArray page = "# HELP controller_runtime_reconcile_time_seconds How long each reconcile took.\n"
                      "# TYPE controller_runtime_reconcile_time_seconds histogram\n"
                      "# HELP workqueue_depth Keys that wait for a reconcile.\n";
    for (const auto &[series, value] : m_series.asKeyValueRange())
        page += series.toUtf8() + ' ' + QByteArray::number(qint64(value)) + '\n';
    return page;
}

} // namespace batchscope::demo
