#include "models/readers/nodemetricspoller.h"

#include "models/support/format.h"

namespace batchscope {

NodeMetricsPoller::NodeMetricsPoller(const ReadEnvironment &environment, Snapshot &snapshot)
    : Poller(environment,
             {.name = sources::nodeMetrics,
              .purpose = tr("CPU and memory in use"),
              .permission = tr("list nodes.metrics.k8s.io"),
              .whenAbsent = tr("Install metrics-server. These readings can also come from a Prometheus that "
                               "scrapes node-exporter and is named in the preferences."),
              .whenDown =
                  tr("Check the pod and the logs of metrics-server, or of whatever serves metrics.k8s.io.")},
             environment.pacing.metricsEvery),
      m_snapshot(snapshot)
{
}

void NodeMetricsPoller::locate(const Result<Discovery> &discovery)
{
    Result<Resource> resource =
        discovery.and_then([](const Discovery &found) { return found.find(group, u"nodes"_s); });
    // Discovery lags a backend that has come back, and says less than the request's own failure.
    if (!resource && (resource.error().kind != ErrorKind::NotFound || discovery->groups.contains(group)))
        resource = Resource{group, u"nodes"_s, u"v1beta1"_s, false};
    if (m_resource && *m_resource == resource)
        return;
    m_resource = resource;
    readAgain();
}

void NodeMetricsPoller::read()
{
    if (!m_resource)
        return;
    if (!*m_resource) {
        finishReading(fail(ErrorKind::NotFound, tr("The metrics API (metrics.k8s.io) is not installed.")));
        return;
    }
    get({.path = (*m_resource)->path(), .kind = RequestKind::Aggregated, .answerWithin = 10s},
        [this](const Result<JsonValue> &list, const ApiResponse &response) {
            if (!list && list.error().kind == ErrorKind::Unavailable)
                explainOutage(list.error());
            else
                finishReading(
                    list.and_then([&](const JsonValue &one) { return store(one, response.serverTime); }));
        });
}

void NodeMetricsPoller::explainOutage(const Error &error)
{
    const Resource services{u"apiregistration.k8s.io"_s, u"apiservices"_s, u"v1"_s};
    get({services.path() + u'/' + encodeSegment((*m_resource)->version + u'.' + group)},
        [this, error](const Result<JsonValue> &service, const ApiResponse &) {
            Error explained = error;
            explained.message = tr("The metrics API is installed, but down. %1").arg(error.message);
            for (const JsonValue &condition : service.value_or(JsonValue())["status"]["conditions"].items()) {
                if (condition["type"].text() == "Available" && condition["status"].text() == "False")
                    explained.message +=
                        tr(" Its APIService says: %1.").arg(plainLine(condition["message"].string(), 300));
            }
            finishReading(fail(explained));
        });
}

Result<void> NodeMetricsPoller::store(const JsonValue &list, std::optional<Timestamp> serverTime)
{
    if (!list["items"].exists() && list["kind"].text() != "NodeMetricsList")
        return fail(ErrorKind::Unavailable, tr("The metrics API's answer is not a list."));

    // A sample's age is taken by the server's clock, since this computer's may be minutes off.
    const Timestamp now = environment().clock();
    const Duration skew = now - serverTime.value_or(now);
    QHash<QString, NodeSample> samples;
    m_misshapen = 0;
    for (const JsonValue &item : list["items"].items()) {
        const auto usage = [&](std::string_view resource) {
            const std::optional<Quantity> amount = item["usage"][resource].quantity();
            return amount >= Quantity() ? amount : std::nullopt;
        };
        const std::optional<Timestamp> takenAt = item["timestamp"].time();
        const NodeSample sample{usage("cpu"), usage("memory"), takenAt ? *takenAt + skew : now};
        m_misshapen += sample.cpu && sample.memory ? 0 : 1;
        samples.insert(item["metadata"]["name"].string(), sample);
    }
    m_snapshot.takeNodeSamples(samples, sources::nodeMetrics);
    emit changed();
    return {};
}

bool NodeMetricsPoller::discardAfter(const Error &error)
{
    // Without an answer the samples stay, marked stale, until they are too old to use.
    if (error.kind == ErrorKind::Unreachable)
        return false;
    m_snapshot.dropNodeSamples(sources::nodeMetrics);
    return true;
}

Source NodeMetricsPoller::source() const
{
    Source source = Poller::source();
    if (source.state == SourceState::Ok && m_misshapen > 0) {
        source.state = SourceState::Partial;
        source.misshapen = m_misshapen;
        source.detail = tr("%1 an unexpected shape.").arg(countOf(m_misshapen, "sample has", "samples have"));
        source.fix = tr("Compare with kubectl top nodes. What cannot be read shows as unknown.");
    }
    return source;
}

} // namespace batchscope
