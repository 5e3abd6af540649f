#include "models/schedulers/volcano/volcanoloadprobe.h"

#include "models/api/pacedgets.h"
#include "models/readers/apimetricspoller.h"

namespace batchscope {

namespace {

using Data = LoadEvidence::Data;

constexpr std::array adapterMetrics{"node_cpu_usage_avg"_L1, "node_memory_usage_avg"_L1};
/// What Volcano's own queries are made from.
constexpr std::array prometheusSeries{"node_cpu_seconds_total{mode=\"idle\"}"_L1,
                                      "node_memory_MemAvailable_bytes"_L1};

LoadEvidence adapterFailure(const Error &error, const QString &metric)
{
    if (error.kind == ErrorKind::NotFound)
        return {Data::Missing, tr("the custom metrics API has no %1 for nodes").arg(metric)};
    if (error.kind == ErrorKind::Forbidden)
        return {Data::Unknown, tr("your role may not read the custom metrics API, which is its source")};
    return {
        Data::Unknown,
        tr("its source is the custom metrics API, which fails for Batchscope and may fail for Volcano too")};
}

} // namespace

bool VolcanoLoadProbe::locate(const Discovery &discovery)
{
    const QString path = ApiMetricsPoller::basePathIn(discovery, sources::customMetrics);
    return std::exchange(m_adapterPath, path) != path;
}

void VolcanoLoadProbe::probe(const VolcanoConfig &config, const QString &home, const Done &done)
{
    const LoadPlugins &configured = config.loadPlugins;
    m_asksAdapter = configured.metricsSource == u"prometheus_adaptor";
    if (std::ranges::none_of(configured.plugins, &QStringList::isEmpty, &LoadPlugin::flaws))
        done({});
    else if (m_asksAdapter && m_adapterPath.isEmpty())
        done({Data::Missing, tr("it reads the custom metrics API, which this cluster does not serve")});
    else if (configured.metricsSource == u"elasticsearch")
        done({Data::Unknown, tr("its source is an Elasticsearch, which Batchscope never asks")});
    else if (!m_asksAdapter && !(m_prometheus && m_prometheus->isAt(config.metricsAddress, home)))
        done({Data::Unknown, tr("it reads the Prometheus at %1, and Batchscope asks only the one in this "
                                "context's preferences")
                                 .arg(plainLine(config.metricsAddress.toString(), 120))});
    else if (!m_asksAdapter && config.isOlder)
        done({Data::Unknown,
              tr("Volcano up to 1.8.1 reads recording rules, which Batchscope does not check")});
    else
        ask(0, {}, done);
}

void VolcanoLoadProbe::ask(size_t step, const QSet<QString> &nodes, const Done &done)
{
    const auto goOn = [=, this](const std::vector<MetricValue> &values, const QString &label) {
        // A node counts if it has either CPU or memory data, since either alone can mark it as full.
        QSet<QString> found = nodes;
        for (const MetricValue &one : values)
            found.insert(one.labels.value(label));
        if (step + 1 < adapterMetrics.size())
            ask(step + 1, found, done);
        else if (found.isEmpty())
            done({Data::Missing, m_asksAdapter ? tr("the custom metrics API has a load for no node")
                                               : tr("its Prometheus has no series of node-exporter")});
        else
            done({Data::Present, {}, found});
    };
    if (m_asksAdapter) {
        const QString name = adapterMetrics.at(step);
        m_call = m_client.send(ApiMetric{u"nodes/"_s + name, m_adapterPath, false}.request({}),
                               {[=](const Result<ApiResponse> &response) {
                                   JsonParser parser;
                                   if (const Result<JsonValue> list = parseAnswer(parser, response))
                                       goOn(readMetricValues(*list), u"name"_s);
                                   else
                                       done(adapterFailure(list.error(), name));
                               }});
        return;
    }
    m_call = m_prometheus->queryAsOthersDo(
        u"count by (instance) (%1)"_s.arg(prometheusSeries.at(step)),
        [=, this](const Result<Prometheus::Values> &answer) {
            if (!answer)
                done({Data::Unknown, tr("its Prometheus gives Batchscope no answer that can be used")});
            else if (answer->isPartial)
                done({Data::Unknown, tr("its Prometheus gives Batchscope an incomplete answer")});
            else if (answer->values.empty() && m_prometheus->hasSelector())
                done({Data::Unknown,
                      tr("it may see series in its Prometheus that Batchscope's selector leaves out")});
            else
                goOn(answer->values, u"instance"_s);
        });
}

} // namespace batchscope
