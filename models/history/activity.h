#pragma once

#include "models/analysis/contextlabel.h"
#include "models/support/period.h"

namespace batchscope {

/// What happened to one kind of job in one namespace. An empty optional is unknown.
struct ActivityRow {
    using Counts = std::array<std::optional<qint64>, 5>; ///< In the order of `jobEventNames`.

    ContextLabel context;
    QString resource;
    QString namespaceName; ///< Empty for counts from an operator whose metrics have no namespace label.
    Counts jobs;
    std::optional<qint64> podsCreated;
    std::optional<qint64> servicesCreated;
    std::optional<Counts> byOperator; ///< The operator's own counts, if it reported any.

    QByteArray key() const { return QStringList{context.name, resource, namespaceName}.join(u'\n').toUtf8(); }
};

/// The queries that the table is made from. `namespaces` is empty for all.
std::vector<SeriesQuery> activityQueries(const QStringList &namespaces);
/// Makes the table's rows, with the most jobs created first. `answers` has an entry for each of the
/// `activityQueries`, in their order. An entry is null while it loads.
std::vector<ActivityRow> activityRows(const ContextLabel &context,
                                      const std::vector<std::shared_ptr<const SeriesSet>> &answers);

/// The Activity page's table, for one cluster or several.
struct Activity {
    struct Recording {
        ContextLabel context;
        double covered = 0; ///< In percent of the period.
        bool isPartial = false;
        QString problem; ///< Why the cluster's rows may be missing.
    };

    TimeRange range;
    std::vector<ActivityRow> rows;
    std::vector<Recording> clusters;
};

} // namespace batchscope
