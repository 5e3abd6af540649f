#pragma once

#include <QString>

namespace batchscope {

/// The PromQL that asks a store for the series of every GPU exporter.

struct GpuExporter;

/// Gives all that `GpuSamples` reads, with each metric's name as its `nameLabel`.
const QString &gpuSamplesExpression();

/// Gives about one series for each node on which that exporter runs.
QString gpuNodesExpression(const GpuExporter &exporter);

} // namespace batchscope
