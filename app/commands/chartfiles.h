#pragma once

#include "app/commands/command.h"
#include "widgets/charts/chart.h"

namespace batchscope {

/// How `export` writes a chart.
struct ChartOutput {
    QString format;
    QSize size;
    const Theme *theme = nullptr;

    bool isPicture() const { return format != u"csv"; }
    Result<void> write(const Figure &figure, const QString &file) const;
};

/// Charts that are read together, and the folder that they go into.
struct ChartBatch {
    std::vector<Chart> charts;
    std::vector<KnownContext> contexts;
    QString folder;
};

/// Writes a file for each chart, under the chart's name. docs/command-line.md says what becomes of earlier
/// files.
ExitStatus writeFolders(const std::vector<ChartBatch> &batches, const ChartOutput &output,
                        const Invocation &invocation, const Workspace &workspace);

} // namespace batchscope
