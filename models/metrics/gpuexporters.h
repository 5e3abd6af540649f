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
    double scale = 1;  ///< The factor that converts a value to percent or to bytes.
    double slack = 0;  ///< A percentage up to this many points above 100 is taken as 100.
    QStringList parts; ///< The labels that tell a card's tiles or memory modules apart.
    Labels where;      ///< Only series with these labels count.

    /// Converts the value to percent or bytes. Empty if no card could have that value.
    std::optional<double> scaled(double value) const;
};

/// The names of an exporter's labels. Where a member lists several names, the first that a series has is
/// used.
struct GpuLabels {
    QString card;
    QStringList uuid;
    QStringList model;
    QString instance; ///< Tells a card's MIG instances apart.
    QString profile;  ///< Of a MIG instance, such as 3g.40gb.
    /// If this label is above 0, the series is of a further partition of a card, and has its own value of
    /// `card`.
    QString partition;
    QString board; ///< This label has the same value for all partitions of a card.
    QStringList pod;
    QStringList podNamespace; ///< In step with `pod`.
    QStringList others;       ///< Further labels that a store's answer must keep.
    /// Labels that the exporter sets and we do not read. They cannot tell which cluster a series is from.
    QStringList ignored;

    /// The names of all labels except those in `ignored`.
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
    /// The value of the `card` label that exists on every node. Empty if cards are not numbered.
    QString firstCard;
    GpuLabels labels;
    std::vector<GpuMetric> metrics;

    /// Null if the exporter has no metric of that name.
    const GpuMetric *metricNamed(const QString &metric) const;
    QStringList metricNames() const;
};

Result<std::vector<GpuExporter>> parseGpuExporters(const QByteArray &yaml);

/// The built-in exporters. They last as long as the program, so a pointer identifies an exporter.
const std::vector<GpuExporter> &gpuExporters();
const GpuExporter &dcgmExporter();
/// Null if no exporter has that metric. The metrics of GPU faults belong to DCGM exporter.
const GpuExporter *gpuExporterOfMetric(const QString &metric);
const GpuExporter *gpuExporterNamed(const QString &name);

} // namespace batchscope
