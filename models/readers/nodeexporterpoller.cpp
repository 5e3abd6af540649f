#include "models/readers/nodeexporterpoller.h"

namespace batchscope {

namespace {

enum Step : size_t { Cpu, Memory, Names, Steps };

// Each `max` keeps a machine that two jobs scrape from counting twice. CPU is a ratio of two rates, since one
// alone falls short while its series is younger than the window.
constexpr std::array<const char *, Steps> expressions{
    R"(count by (instance) (max by (instance, cpu) (node_cpu_seconds_total{mode="idle"})) * (1 - )"
    R"(sum by (instance) (rate(node_cpu_seconds_total{mode="idle"}[5m])) / )"
    R"(sum by (instance) (rate(node_cpu_seconds_total[5m]))))",
    "max by (instance) (node_memory_MemTotal_bytes - node_memory_MemAvailable_bytes)",
    "max by (instance, node, nodename) (node_uname_info)"};

} // namespace

NodeExporterPoller::NodeExporterPoller(const ReadEnvironment &environment, Snapshot &snapshot,
                                       Prometheus &prometheus)
    : Poller(environment,
             {.name = sources::nodeExporter,
              .purpose = tr("CPU and memory in use, from Prometheus"),
              .whenDown = tr("The source \"prometheus\" says why the store fails.")},
             environment.pacing.metricsEvery),
      m_snapshot(snapshot),
      m_prometheus(prometheus)
{
}

void NodeExporterPoller::noteSources()
{
    const Source &metrics = m_snapshot.source(sources::nodeMetrics);
    if (metrics.state == SourceState::Loading ||
        m_snapshot.source(sources::nodes).state == SourceState::Loading)
        return;
    const bool isNeeded = metrics.coverage == Coverage::None;
    if (std::exchange(m_isNeeded, isNeeded) != isNeeded)
        readAgain();
}

void NodeExporterPoller::read()
{
    m_gathered = {};
    if (m_isNeeded == true)
        ask(Cpu);
    else if (m_isNeeded)
        finishReading(fail(ErrorKind::NotFound, tr("It is not needed while metrics.k8s.io answers.")));
}

void NodeExporterPoller::ask(size_t step)
{
    m_query = m_prometheus.queryNow(
        QString::fromLatin1(expressions.at(step)), [this, step](const Result<Prometheus::Values> &answer) {
            if (!answer) {
                finishReading(
                    fail(ErrorKind::Invalid,
                         tr("It is read from Prometheus, which gives no answer that can be used.")));
                return;
            }
            m_gathered.isPartial |= answer->isPartial;
            for (const auto &[labels, value] : answer->values) {
                const QString instance = labels.value(u"instance"_s);
                NodeSample &sample = m_gathered.byInstance[instance];
                if (step == Names)
                    m_gathered.namesByInstance.insert(instance, labels);
                else if (value >= 0)
                    (step == Cpu ? sample.cpu : sample.memory) =
                        Quantity::parse(viewOf(QByteArray::number(value, 'f', 3)));
            }
            if (step + 1 < Steps)
                ask(step + 1);
            else
                finishReading(store());
        });
}

Result<void> NodeExporterPoller::store()
{
    const NodeNames names = m_snapshot.nodeNames();
    QHash<QString, NodeSample> samples;
    for (const auto &[instance, sample] : std::as_const(m_gathered.byInstance).asKeyValueRange()) {
        const QString node =
            names.nodeIn(m_gathered.namesByInstance.value(instance, {{u"instance"_s, instance}}));
        // A rate outlives its exporter by minutes; the memory series ends with it.
        if (!node.isEmpty() && sample.memory)
            samples.insert(node, {sample.cpu, sample.memory, environment().clock()});
    }
    if (samples.isEmpty())
        return fail(ErrorKind::NotFound,
                    tr("Prometheus has no node-exporter series for this cluster's nodes."));
    m_wasPartial = m_gathered.isPartial;
    m_snapshot.takeNodeSamples(samples, sources::nodeExporter);
    emit changed();
    return {};
}

Source NodeExporterPoller::source() const
{
    Source source = Poller::source();
    if (source.state == SourceState::Ok && m_wasPartial) {
        source.state = SourceState::Partial;
        source.detail = tr("Prometheus' answer was incomplete, so some nodes may have no sample.");
    }
    return source;
}

bool NodeExporterPoller::discardAfter(const Error & /*error*/)
{
    m_snapshot.dropNodeSamples(sources::nodeExporter);
    return true;
}

} // namespace batchscope
