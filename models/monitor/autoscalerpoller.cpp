#include "models/monitor/autoscalerpoller.h"

namespace batchscope {

AutoscalerPoller::AutoscalerPoller(const ReadEnvironment &environment, Snapshot &snapshot)
    : Poller(environment,
             {.name = u"events"_s,
              .purpose = tr("Whether a node may be coming"),
              .permission = tr("list events")},
             environment.pacing.metricsEvery * 2),
      m_snapshot(snapshot)
{
}

void AutoscalerPoller::noteSources()
{
    if (m_snapshot.source(sources::pods).state == SourceState::Loading)
        return;
    const bool anyUnplaced = std::ranges::any_of(m_snapshot.pods.totals().waiting, [](const PodRecord *pod) {
        return pod->node.isEmpty() && !pod->waiting->reason.isEmpty();
    });
    // Later changes wait for the next round, since a busy cluster has them all the time.
    if (!std::exchange(m_anyUnplaced, anyUnplaced))
        readAgain();
}

void AutoscalerPoller::read()
{
    if (m_anyUnplaced)
        readReasons(*m_anyUnplaced ? QStringList{u"TriggeredScaleUp"_s, u"Nominated"_s} : QStringList(), {});
}

void AutoscalerPoller::readReasons(QStringList reasons, const QSet<QString> &found)
{
    if (reasons.isEmpty()) {
        m_snapshot.scalingUpFor = found;
        finishReading({});
        return;
    }
    m_hasAsked = true;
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
    Source source = Poller::source();
    if (source.state == SourceState::Ok && !m_hasAsked) {
        source.coverage = Coverage::None;
        source.detail = tr("Not asked for, since every pod has a node.");
    }
    return source;
}

} // namespace batchscope
