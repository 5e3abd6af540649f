#pragma once

#include "models/metrics/targets.h"
#include "models/support/series.h"

namespace batchscope {

/// What a metric tells of a card.
enum class GpuMeasure {
    Utilization,
    InstanceUtilization, ///< Stands in for Utilization under MIG, and where that is not exported.
    MemoryUsed,
    MemoryFree,
    MemoryReserved,
    MemoryTotal,
    MemoryPercent,
    Description, ///< Only its labels count.
};

bool isInPercent(GpuMeasure measure);

struct GpuMetric {
    GpuMeasure gives = GpuMeasure::Utilization;
    QStringList names;
    double scale = 1;  ///< To percent or to bytes.
    double slack = 0;  ///< The points by which a percentage may pass 100, and is then taken as 100.
    QStringList parts; ///< The labels that tell a card's tiles or memory modules apart.
    Labels where;      ///< Only series with these labels count.

    /// The value in percent or bytes. Nothing if no card could have it.
    std::optional<double> scaled(double value) const;
};

/// The names of an exporter's labels. Of a list, the first that a series has counts.
struct GpuLabels {
    QString card;
    QStringList uuid;
    QStringList model;
    QString instance;  ///< Tells a card's MIG instances apart.
    QString profile;   ///< Of a MIG instance, such as 3g.40gb.
    QString partition; ///< Above 0, the series is of a further partition, which has a `card` of its own.
    QString board;     ///< All partitions of a card agree in it.
    QStringList pod;
    QStringList podNamespace; ///< In step with `pod`.
    QStringList others;       ///< Further labels that a store's answer must keep.
    QStringList ignored;      ///< The exporter sets them, so they tell nothing of a series' cluster.

    /// All but the ignored.
    QStringList read() const;
    /// The pod that holds the device, as "namespace/name". Empty for none.
    QString holderIn(const Labels &series) const;
};

/// One entry of resources/gpu-exporters.yaml.
struct GpuExporter {
    QString name;
    QString vendor;
    bool isDcgm = false; ///< Its faults are read too, and its metrics can be charted.
    std::vector<TargetRule> rules;
    QString firstCard; ///< The `card` that every node has. Empty if cards are not numbered.
    GpuLabels labels;
    std::vector<GpuMetric> metrics;

    /// Null if it has none of that name.
    const GpuMetric *metricNamed(const QString &metric) const;
    QStringList metricNames() const;
};

Result<std::vector<GpuExporter>> parseGpuExporters(const QByteArray &yaml);

/// The built-in exporters. They last as long as the program, so a pointer identifies an exporter.
const std::vector<GpuExporter> &gpuExporters();
const GpuExporter &dcgmExporter();
/// Null if no exporter has that metric. DCGM exporter also has those of faults.
const GpuExporter *gpuExporterOfMetric(const QString &metric);
const GpuExporter *gpuExporterNamed(const QString &name);

} // namespace batchscope
