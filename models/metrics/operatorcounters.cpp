#include "models/metrics/operatorcounters.h"

#include "models/metrics/observation.h"

#include <cmath>
#include <map>

namespace batchscope {
namespace {

struct Generation {
    std::string_view prefix;
    std::string_view framework;
};

constexpr std::array generations{
    Generation{"training_operator_jobs_", ""}, Generation{"tf_operator_jobs_", "tensorflow"},
    Generation{"pytorch_operator_jobs_", "pytorch"}, Generation{"mpi_operator_jobs_", "mpi"}};
constexpr std::string_view totalSuffix = "_total";

} // namespace

Labels JobCounterName::ourLabels(const Labels &theirs, const ResourceByFramework &resources) const
{
    const QString word = framework.isEmpty() ? theirs.value(u"framework"_s) : framework;
    return {{u"resource"_s, resources.value(word, word)},
            {u"job_namespace"_s, theirs.value(u"job_namespace"_s)}};
}

std::optional<JobCounterName> recogniseJobCounter(std::string_view sampleName)
{
    for (const auto &[prefix, framework] : generations) {
        if (!sampleName.starts_with(prefix))
            continue;
        sampleName.remove_prefix(prefix.size());
        sampleName.remove_suffix(sampleName.ends_with(totalSuffix) ? totalSuffix.size() : 0);
        if (const QString event = fromUtf8(sampleName); jobEventNames().contains(event))
            return JobCounterName{event, fromUtf8(framework)};
        break;
    }
    return std::nullopt;
}

QStringList jobCounterNames(const QString &event)
{
    QStringList names;
    for (const Generation &generation : generations)
        names << fromUtf8(generation.prefix) + event + fromUtf8(totalSuffix)
              << fromUtf8(generation.prefix) + event;
    return names;
}

double combineReplicas(const QString &event, double one, double other)
{
    return event == u"created" ? std::max(one, other) : one + other;
}

std::vector<OperatorCounter> currentJobCounters(const std::vector<const Exposition *> &replicas,
                                                const ResourceByFramework &resources)
{
    std::map<std::tuple<QString, QString, QString>, double> totals;
    for (const Exposition *page : replicas) {
        for (const Sample &sample : page->samples()) {
            const std::optional<JobCounterName> counter = recogniseJobCounter(sample.name);
            if (!counter || !std::isfinite(sample.value) || sample.value < 0)
                continue;
            const Labels labels = counter->ourLabels(sample.labels(), resources);
            double &total = totals[{labels[u"resource"_s], labels[u"job_namespace"_s], counter->event}];
            total = combineReplicas(counter->event, total, sample.value);
        }
    }
    std::vector<OperatorCounter> counters;
    counters.reserve(totals.size());
    for (const auto &[key, total] : totals)
        counters.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), total});
    return counters;
}

} // namespace batchscope
