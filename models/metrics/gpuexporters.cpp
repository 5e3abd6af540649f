#include "models/metrics/gpuexporters.h"

#include "models/metrics/gpufaults.h"
#include "models/support/files.h"
#include "models/support/limits.h"
#include "models/support/yaml.h"

#include <QHash>

#include <algorithm>

namespace batchscope {

namespace {

QStringList oneOrSeveral(const YamlValue &value)
{
    if (!value.exists())
        return {};
    return value.isList() ? value.strings() : QStringList{value.string()};
}

double positiveNumberOr(const YamlValue &value, double otherwise)
{
    if (!value.exists())
        return otherwise;
    const double number = value.toJson().toDouble();
    if (number <= 0)
        value.reject(tr("\"%1\" must be a number above 0").arg(value.key()));
    return number;
}

GpuMetric gpuMetricOf(const YamlValue &entry)
{
    static const QHash<QString, GpuMeasure> measures{
        {u"utilization"_s, GpuMeasure::Utilization},
        {u"instanceUtilization"_s, GpuMeasure::InstanceUtilization},
        {u"memoryUsed"_s, GpuMeasure::MemoryUsed},
        {u"memoryFree"_s, GpuMeasure::MemoryFree},
        {u"memoryReserved"_s, GpuMeasure::MemoryReserved},
        {u"memoryTotal"_s, GpuMeasure::MemoryTotal},
        {u"memoryPercent"_s, GpuMeasure::MemoryPercent},
        {u"description"_s, GpuMeasure::Description}};
    entry.rejectKeysBut(u"gives names scale slack parts where"_s);
    GpuMetric metric{.gives = measures.value(entry[u"gives"].string()),
                     .names = oneOrSeveral(entry[u"names"]),
                     .scale = positiveNumberOr(entry[u"scale"], 1),
                     .slack = positiveNumberOr(entry[u"slack"], 0),
                     .parts = oneOrSeveral(entry[u"parts"])};
    for (const YamlValue &label : entry[u"where"].members())
        metric.where.insert(label.key(), label.string());
    if (!measures.contains(entry[u"gives"].string()) || metric.names.isEmpty())
        entry.reject(tr("a metric needs \"names\", and a known measure as \"gives\""));
    return metric;
}

GpuLabels gpuLabelsOf(const YamlValue &entry)
{
    entry.rejectKeysBut(u"card uuid model instance profile partition board pod namespace others ignored"_s);
    GpuLabels labels{.card = entry[u"card"].string(),
                     .uuid = oneOrSeveral(entry[u"uuid"]),
                     .model = oneOrSeveral(entry[u"model"]),
                     .instance = entry[u"instance"].string(),
                     .profile = entry[u"profile"].string(),
                     .partition = entry[u"partition"].string(),
                     .board = entry[u"board"].string(),
                     .pod = oneOrSeveral(entry[u"pod"]),
                     .podNamespace = oneOrSeveral(entry[u"namespace"]),
                     .others = oneOrSeveral(entry[u"others"]),
                     .ignored = oneOrSeveral(entry[u"ignored"])};
    if (labels.card.isEmpty() || labels.pod.size() != labels.podNamespace.size())
        entry.reject(tr("\"labels\" needs \"card\", and a \"namespace\" for each \"pod\""));
    return labels;
}

std::vector<TargetRule> gpuRulesOf(const YamlValue &entry)
{
    const qint64 port = entry[u"port"].integer().value_or(0);
    if (port < 1 || port > std::numeric_limits<quint16>::max())
        entry.reject(tr("an exporter needs a \"port\""));
    std::vector<TargetRule> rules;
    for (const bool isUncertain : {false, true}) {
        const YamlValue selectors = entry[isUncertain ? u"possiblePods" : u"pods"];
        for (const QString &text : oneOrSeveral(selectors)) {
            const Result<std::vector<LabelRequirement>> selector = parseStockSelector(text);
            if (!selector) {
                selectors.reject(selector.error().message);
                continue;
            }
            rules.push_back({*selector,
                             {.component = entry[u"name"].string(),
                              .port = int(port),
                              .isGpuExporter = true,
                              .isUncertain = isUncertain},
                             entry[u"portFlag"].string()});
        }
    }
    return rules;
}

GpuExporter gpuExporterOf(const YamlValue &entry)
{
    entry.rejectKeysBut(u"name vendor dcgm pods possiblePods port portFlag firstCard labels metrics"_s);
    entry.rejectRepeatedKeys();
    GpuExporter exporter{.name = entry[u"name"].string(),
                         .vendor = entry[u"vendor"].string(),
                         .isDcgm = entry[u"dcgm"].boolean(),
                         .rules = gpuRulesOf(entry),
                         .firstCard = entry[u"firstCard"].string(),
                         .labels = gpuLabelsOf(entry[u"labels"])};
    std::ranges::transform(entry[u"metrics"].items(), std::back_inserter(exporter.metrics), gpuMetricOf);
    if (exporter.name.isEmpty() || exporter.vendor.isEmpty() ||
        std::ranges::count(exporter.metrics, GpuMeasure::Utilization, &GpuMetric::gives) == 0)
        entry.reject(tr("an exporter needs a \"name\", a \"vendor\" and a metric that gives utilization"));
    return exporter;
}

QHash<QString, const GpuExporter *> indexGpuExportersByMetric()
{
    QHash<QString, const GpuExporter *> index;
    for (const GpuExporter &exporter : gpuExporters()) {
        for (const QString &name : exporter.metricNames())
            index.insert(name, &exporter);
    }
    for (const QString &name : GpuFault::metricNames())
        index.insert(name, &dcgmExporter());
    return index;
}

} // namespace

bool isInPercent(GpuMeasure measure)
{
    return measure == GpuMeasure::Utilization || measure == GpuMeasure::InstanceUtilization ||
           measure == GpuMeasure::MemoryPercent;
}

std::optional<double> GpuMetric::scaled(double value) const
{
    // DCGM's codes for "blank" and "unsupported" start at 2,147,483,632 MiB, and AMD's have all bits set.
    constexpr double mostBytes = 1e9 * double(limits::mebibyte);
    const double most = isInPercent(gives) ? 100 : mostBytes;
    const double amount = value * scale;
    return amount >= 0 && amount <= most + slack ? std::optional(std::min(amount, most)) : std::nullopt;
}

QStringList GpuLabels::read() const
{
    QStringList names =
        QStringList{card, instance, profile, partition, board} + uuid + model + pod + podNamespace + others;
    names.removeAll(QString());
    return names;
}

QString GpuLabels::holderIn(const Labels &series) const
{
    for (qsizetype i = 0; i < pod.size(); ++i) {
        if (const QString name = series.value(pod[i]); !name.isEmpty())
            return series.value(podNamespace[i]) + u'/' + name;
    }
    return {};
}

const GpuMetric *GpuExporter::metricNamed(const QString &metric) const
{
    const auto found =
        std::ranges::find_if(metrics, [&](const GpuMetric &one) { return one.names.contains(metric); });
    return found == metrics.end() ? nullptr : &*found;
}

QStringList GpuExporter::metricNames() const
{
    QStringList names;
    for (const GpuMetric &metric : metrics)
        names += metric.names;
    return names;
}

Result<std::vector<GpuExporter>> parseGpuExporters(const QByteArray &yaml)
{
    constexpr int formatVersion = 1;
    const Result<YamlNode::Pointer> document = parseYaml(yaml);
    if (!document)
        return fail(document.error());
    std::optional<Error> problem;
    const YamlValue root(*document, &problem);
    root.rejectKeysBut(u"version exporters"_s);
    if (root[u"version"].integer() != formatVersion)
        root[u"version"].reject(tr("\"version\" must be %1").arg(formatVersion));

    const std::vector<YamlValue> entries = root[u"exporters"].items();
    std::vector<GpuExporter> exporters;
    exporters.reserve(entries.size());
    QStringList names;
    for (const YamlValue &entry : entries) {
        exporters.push_back(gpuExporterOf(entry));
        // A sample finds its exporter by its metric's name, and a pod by the exporter's name.
        names << exporters.back().name << exporters.back().metricNames();
        if (names.removeDuplicates() > 0)
            entry.reject(tr("the name of this exporter or of one of its metrics is already taken"));
    }
    if (problem)
        return fail(*problem);
    return exporters;
}

const std::vector<GpuExporter> &gpuExporters()
{
    static const Result<std::vector<GpuExporter>> exporters =
        readFile(u":/gpu-exporters.yaml"_s, limits::mebibyte).and_then(parseGpuExporters);
    if (!exporters)
        qFatal("The built-in GPU exporters are broken: %s", qPrintable(exporters.error().message));
    return *exporters;
}

const GpuExporter &dcgmExporter()
{
    const auto found = std::ranges::find_if(gpuExporters(), &GpuExporter::isDcgm);
    if (found == gpuExporters().end())
        qFatal("The built-in GPU exporters lack DCGM exporter.");
    return *found;
}

const GpuExporter *gpuExporterOfMetric(const QString &metric)
{
    static const QHash<QString, const GpuExporter *> index = indexGpuExportersByMetric();
    return index.value(metric);
}

const GpuExporter *gpuExporterNamed(const QString &name)
{
    const auto found = std::ranges::find(gpuExporters(), name, &GpuExporter::name);
    return found == gpuExporters().end() ? nullptr : &*found;
}

} // namespace batchscope
