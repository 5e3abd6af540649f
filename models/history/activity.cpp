#include "models/history/activity.h"

#include "models/metrics/observation.h"

#include <algorithm>

namespace batchscope {

namespace {

// The answers come in this order: our own five job counts, the operators' five, the pods, and the services.
constexpr size_t eventCount = std::tuple_size_v<ActivityRow::Counts>;
constexpr size_t podsAnswer = 2 * eventCount;
constexpr size_t servicesAnswer = podsAnswer + 1;

} // namespace

std::vector<SeriesQuery> activityQueries(const QStringList &namespaces)
{
    QStringList metrics;
    for (const QString &event : jobEventNames())
        metrics.append(metric::counting(u"jobs"_s, event));
    for (const QString &event : jobEventNames())
        metrics.append(metric::reportedByOperators(event));
    metrics << metric::counting(u"pods"_s, u"created"_s) << metric::counting(u"services"_s, u"created"_s);

    std::vector<SeriesQuery> queries;
    for (const QString &name : std::as_const(metrics))
        queries.push_back({.metric = name,
                           .mode = SeriesQuery::Mode::Increase,
                           .groupBy = {u"resource"_s, u"job_namespace"_s},
                           .namespaces = namespaces});
    return queries;
}

std::vector<ActivityRow> activityRows(const ContextLabel &context,
                                      const std::vector<std::shared_ptr<const SeriesSet>> &answers)
{
    std::map<std::pair<QString, QString>, std::vector<qint64>> totals;
    for (size_t i = 0; i < answers.size(); ++i) {
        for (const Series &series : answers[i] ? answers[i]->series : std::vector<Series>())
            totals
                .try_emplace({series.labels[u"resource"_s], series.labels[u"job_namespace"_s]},
                             answers.size())
                .first->second[i] = qRound64(std::min(series.overall, 1e18));
    }

    std::vector<ActivityRow> rows;
    for (const auto &[place, counts] : totals) {
        ActivityRow &row = rows.emplace_back(ActivityRow{context, place.first, place.second});
        const auto countAt = [&, &counts = counts](size_t answer, bool applies) {
            const bool isKnown =
                counts[answer] > 0 || (applies && answers[answer] && answers[answer]->recordedShare() > 0);
            return isKnown ? std::optional(counts[answer]) : std::nullopt;
        };
        const bool isPlaced = !row.namespaceName.isEmpty();
        ActivityRow::Counts reported;
        for (size_t event = 0; event < eventCount; ++event) {
            row.jobs.at(event) = countAt(event, isPlaced);
            reported.at(event) = countAt(eventCount + event, true);
        }
        row.podsCreated = countAt(podsAnswer, isPlaced);
        row.servicesCreated = countAt(servicesAnswer, isPlaced);
        // Leave the operator's counts unknown unless one is above zero, since the operator may not run this
        // kind of job.
        if (std::ranges::any_of(reported, [](std::optional<qint64> count) { return count > 0; }))
            row.byOperator = reported;
    }
    std::ranges::stable_sort(rows, std::greater(), [](const ActivityRow &row) { return row.jobs.front(); });
    return rows;
}

} // namespace batchscope
