#pragma once

#include <QString>

namespace batchscope {

/// The PromQL that asks a store for the series of every GPU exporter.

struct GpuExporter;

/// The query for all series that `GpuSamples` reads, with each metric's name in the label `nameLabel`.
const QString &gpuSamplesExpression();

/// A query that returns about one series for each node on which that exporter runs.
QString gpuNodesExpression(const GpuExporter &exporter);

} // namespace batchscope
