#pragma once

#include "models/support/series.h"

#include <QJsonArray>

namespace batchscope {

/// A chart on one of the operator's own boards.
struct Pin {
    QString chart; ///< The name of a built-in chart. Empty for a metric or a query.
    /// The metric or PromQL to chart. If `chart` is set, this is the pinned variant of that chart, or empty.
    SeriesQuery query;
    QString title; ///< Empty to use the chart's own title.
    QString unit;  ///< Empty to use the unit that suits the metric.
    bool isWide = false;

    bool operator==(const Pin &) const = default;
};

struct Board {
    QString name;
    QList<Pin> pins;

    bool operator==(const Board &) const = default;
};

/// Null if no board has that name.
const Board *findBoard(const QList<Board> &boards, const QString &name);
/// The metrics that history must keep for these boards.
QStringList pinnedMetrics(const QList<Board> &boards);

/// Reads the boards from a context's entry in settings.json. The entry's `pins`, which version 0.1.0 wrote,
/// become the first board.
QList<Board> readBoards(const QJsonValue &context);
QJsonArray writeBoards(const QList<Board> &boards);

/// The words for SeriesQuery::Mode and Aggregation in the file, in the enums' order.
const QStringList &pinModeKeys();
const QStringList &aggregationKeys();

} // namespace batchscope
