#include "models/simulation/score.h"

#include "models/support/format.h"
#include "models/support/series.h"

namespace batchscope {

namespace {

template <typename Value>
Value quantileOf(std::vector<Value> values, double share)
{
    const auto place =
        values.begin() + std::min(std::ptrdiff_t(share * double(values.size())), std::ssize(values) - 1);
    std::ranges::nth_element(values, place);
    return *place;
}

std::optional<double> factorCovering(const std::vector<double> &ratios)
{
    constexpr size_t fewest = 20;
    // The goal is nine in ten. This is higher, since a job that still waits will end with a larger ratio than
    // it has so far.
    constexpr double covered = 0.93;
    return ratios.size() < fewest ? std::nullopt : std::optional(std::max(quantileOf(ratios, covered), 1.0));
}

} // namespace

std::optional<bool> ScoredForecast::hasHeld() const
{
    if (!spread.latest || (!startedAt && watchedUntil <= *spread.latest))
        return std::nullopt;
    return startedAt && *startedAt <= *spread.latest;
}

ForecastScore ForecastScore::of(const std::vector<ScoredForecast> &forecasts)
{
    ForecastScore score;
    qint64 held = 0;
    std::vector<Duration> errors;
    for (const ScoredForecast &one : forecasts) {
        const std::optional<bool> hasHeld = one.hasHeld();
        score.scored += hasHeld ? 1 : 0;
        held += hasHeld == true ? 1 : 0;
        if (hasHeld && one.startedAt && one.spread.likely)
            errors.push_back(std::chrono::abs(*one.startedAt - *one.spread.likely));
    }
    if (score.scored > 0)
        score.heldPercent = 100.0 * double(held) / double(score.scored);
    if (!errors.empty())
        score.medianError = quantileOf(std::move(errors), 0.5);
    return score;
}

QString ForecastScore::describe() const
{
    if (!heldPercent)
        return {};
    const QString held = tr("Of %1 whose start was forecast, %2 started by the latest time given.")
                             .arg(countOf(scored, "job", "jobs"), formatPercent(heldPercent));
    return medianError
               ? held + tr(" The likely time was off by %1 in the median.").arg(formatAge(*medianError))
               : held;
}

Widening::Widening(const std::vector<ScoredForecast> &forecasts)
{
    QHash<QString, std::vector<double>> byQueue;
    std::vector<double> all;
    for (const ScoredForecast &one : forecasts) {
        // Skip forecasts whose latest time has not come. Only their jobs that started early could be counted,
        // which would bias the factor.
        if (!one.unwidenedLatest || one.watchedUntil < *one.unwidenedLatest ||
            *one.unwidenedLatest <= one.madeAt)
            continue;
        all.push_back(toSeconds(one.startedAt.value_or(one.watchedUntil) - one.madeAt) /
                      toSeconds(*one.unwidenedLatest - one.madeAt));
        byQueue[one.queue].push_back(all.back());
    }
    m_overall = factorCovering(all);
    for (const auto &[queue, ratios] : byQueue.asKeyValueRange()) {
        if (const std::optional<double> factor = factorCovering(ratios))
            m_byQueue.insert(queue, *factor);
    }
}

std::optional<double> Widening::factorFor(const QString &queue) const
{
    const auto own = m_byQueue.constFind(queue);
    return own == m_byQueue.cend() ? m_overall : *own;
}

} // namespace batchscope
