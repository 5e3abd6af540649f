#include "models/readers/autoscalerpoller.h"

namespace batchscope {

AutoscalerPoller::AutoscalerPoller(const ReadEnvironment &environment, Snapshot &snapshot)
    : Poller(environment,
             {.name = u"events"_s,
              .purpose = tr("Whether a node may be coming"),
              .permission = tr("list events")},
             environment.pacing.metricsEvery * 8),
      m_snapshot(snapshot)
{
}

bool AutoscalerPoller::noteFindings(const Analysis &analysis)
{
    m_isNeeded = std::ranges::any_of(analysis.jobs.rows, [](const JobRow &job) {
        const bool waitsForNode = job.waiting && job.waiting->stage == Waiting::Stage::Scheduling;
        return waitsForNode && std::ranges::any_of(job.findings, [](const Finding &one) {
                   return one.kind == FindingKind::FitsNoNode || one.kind == FindingKind::FragmentedGpus;
               });
    });
    // Later needs wait for the next round, since a busy cluster has them all the time.
    if (!m_isNeeded || std::exchange(m_wasEverNeeded, true))
        return false;
    readAgain();
    return true;
}

void AutoscalerPoller::read()
{
    if (m_wasEverNeeded)
        readReasons(m_isNeeded ? QStringList{u"TriggeredScaleUp"_s, u"Nominated"_s} : QStringList(), {});
}

void AutoscalerPoller::readReasons(QStringList reasons, const QSet<QString> &found)
{
    if (reasons.isEmpty()) {
        m_snapshot.scalingUpFor = found;
        finishReading({});
        return;
    }

    const QString reason = reasons.takeFirst();
    get({Resource{{}, u"events"_s, u"v1"_s}.path(), {{u"fieldSelector"_s, u"reason="_s + reason}}},
        [=, this](const Result<JsonValue> &list, const ApiResponse &) {
            if (!list) {
                finishReading(fail(list.error()));
                return;
            }
            QSet<QString> pods = found;
            for (const JsonValue &event : (*list)["items"].items()) {
                if (event["reason"].string() == reason)
                    pods.insert(event["involvedObject"]["namespace"].string() + u'/' +
                                event["involvedObject"]["name"].string());
            }
            readReasons(reasons, pods);
        });
}

bool AutoscalerPoller::discardAfter(const Error & /*error*/)
{
    m_snapshot.scalingUpFor.clear();
    return true;
}

Source AutoscalerPoller::source() const
{
    if (m_wasEverNeeded)
        return Poller::source();
    return {.name = description().name,
            .purpose = description().purpose,
            .state = SourceState::Ok,
            .detail = tr("Not asked for, since no finding needs them.")};
}

} // namespace batchscope
