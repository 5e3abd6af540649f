#include "models/history/capacity.h"

#include "models/history/timeset.h"
#include "models/support/format.h"
#include "models/support/text.h"

namespace batchscope {

namespace {

/// One model's GPU-seconds in each step of a grid.
struct Sums {
    std::vector<GpuSplit> gpuSeconds;
    std::vector<double> seconds;

    explicit Sums(size_t steps = 0) : gpuSeconds(steps), seconds(steps) {}

    void add(const TimeGrid &grid, TimeRange span, const GpuSplit &gpus)
    {
        for (auto step = size_t((span.from - grid.start) / grid.step);
             step < grid.count && grid.startOf(step) < span.to; ++step) {
            const double length = toSeconds(std::min(span.to, grid.startOf(step + 1)) -
                                            std::max(span.from, grid.startOf(step)));
            gpuSeconds[step] += gpus.times(length);
            seconds[step] += length;
        }
    }
};

/// One cluster's figures on a grid. Every record has a row for `severalModels`, so the seconds of that entry
/// are the time that was recorded.
struct ClusterSums {
    std::map<QString, Sums> byModel;

    ClusterSums(const UsageLedger &ledger, const TimeGrid &grid)
    {
        byModel.try_emplace(CapacitySpan::severalModels, grid.count);
        for (const auto &[model, spans] : ledger.capacity) {
            Sums &sums = byModel.try_emplace(model, grid.count).first->second;
            forEachCovering(spans, grid.range, [&](const CapacitySpan &one, TimeRange part) {
                if (part.to > part.from)
                    sums.add(grid, part, one.gpus);
            });
        }
    }

    double secondsIn(size_t step) const { return byModel.at(CapacitySpan::severalModels).seconds[step]; }
};

constexpr size_t fineSteps = 8640;

/// For each fine step of a period: the GPUs that were lacking, summed over the clusters, and the most hours
/// for which any cluster was recorded.
struct Shortfalls {
    std::vector<std::pair<double, double>> steps{fineSteps};

    void add(size_t step, double gpus, double hours)
    {
        steps[step] = {steps[step].first + std::max(gpus, 0.0), std::max(steps[step].second, hours)};
    }
};

ModelCapacity::Shortage shortageOf(std::vector<std::pair<double, double>> shortfalls)
{
    double recordedHours = 0;
    for (const auto &[gpus, hours] : shortfalls)
        recordedHours += hours;
    // Ignore shortfalls of less than half a GPU. A job that waited for only seconds leaves these in a mean
    // over minutes.
    std::erase_if(shortfalls, [](const auto &one) { return one.first < 0.5; });
    std::ranges::sort(shortfalls);
    double time = 0;
    for (const auto &[gpus, hours] : shortfalls)
        time += hours;

    ModelCapacity::Shortage shortage{.percentOfTime = recordedHours > 0 ? 100 * time / recordedHours : 0};
    for (double passed = 0; const auto &[gpus, hours] : shortfalls) {
        if (passed < time / 2)
            shortage.usualGpus = std::round(gpus);
        passed += hours;
    }
    for (const auto &[gpus, hours] : shortfalls) {
        shortage.gpuHours += gpus * hours;
        shortage.savedHours += std::min(gpus, shortage.usualGpus) * hours;
    }
    return shortage;
}

class CapacityBuilder
{
public:
    explicit CapacityBuilder(TimeRange period) : m_capacity{.grid = TimeGrid::covering(period, 0s)}
    {
        m_capacity.coveredShares.resize(m_capacity.grid.count);
        m_capacity.all.means.resize(m_capacity.grid.count);
    }

    void add(const UsageLedger &ledger, double weight)
    {
        const TimeGrid &grid = m_capacity.grid;
        const ClusterSums sums(ledger, grid);
        for (size_t step = 0; step < grid.count; ++step) {
            const double seconds = sums.secondsIn(step);
            if (seconds <= 0)
                continue;
            m_capacity.coveredShares[step] += weight * seconds / grid.secondsIn(step);
            m_capacity.covered += weight * 100 * seconds / toSeconds(grid.range.to - grid.range.from);
            for (const auto &[model, own] : sums.byModel) {
                addTo(m_capacity.all, step, own.gpuSeconds[step], seconds);
                if (model != CapacitySpan::severalModels)
                    addTo(modelNamed(model), step, own.gpuSeconds[step], seconds);
            }
        }
        addShortfalls(ledger);
        addIdleHours(ledger);
    }

    Capacity finish()
    {
        if (m_capacity.all.isIdlePartial && m_capacity.all.idleHours == 0)
            m_capacity.all.idleHours.reset();
        m_capacity.all.shortage = shortageOf(m_shortfalls[std::nullopt].steps);
        for (auto &[name, model] : m_models) {
            model.shortage = shortageOf(m_shortfalls[name].steps);
            if (model.isIdlePartial && model.idleHours == 0)
                model.idleHours.reset();
            if (model.hours.all() > 0)
                m_capacity.models.push_back(std::move(model));
        }
        std::ranges::stable_sort(m_capacity.models, std::greater(),
                                 [](const ModelCapacity &one) { return one.hours.all(); });
        return std::move(m_capacity);
    }

private:
    ModelCapacity &modelNamed(const QString &name)
    {
        ModelCapacity &model = m_models[name];
        model.model = name;
        model.means.resize(m_capacity.grid.count);
        return model;
    }

    static void addTo(ModelCapacity &model, size_t step, const GpuSplit &gpuSeconds, double seconds)
    {
        model.hours += gpuSeconds.times(1 / toSeconds(1h));
        model.means[step] = model.means[step].value_or(GpuSplit()) += gpuSeconds.times(1 / seconds);
    }

    /// Adds one cluster's shortfalls, in steps much finer than a chart's. Each cluster is judged by itself,
    /// since its free GPUs are no help to the jobs of another. The steps are fine because a mean over a
    /// chart's step would hide short peaks.
    void addShortfalls(const UsageLedger &ledger)
    {
        const TimeRange period = m_capacity.grid.range;
        const Duration length = std::max<Duration>((period.to - period.from) / fineSteps + 1ms, 1s);
        const ClusterSums sums(ledger, {period, period.from, length, fineSteps});
        for (size_t step = 0; step < fineSteps; ++step) {
            const double seconds = sums.secondsIn(step);
            if (seconds <= 0)
                continue;
            const double hours = seconds / toSeconds(1h);
            double lacking = 0;
            double spare = 0;
            for (const auto &[model, own] : sums.byModel) {
                const GpuSplit mean = own.gpuSeconds[step].times(1 / seconds);
                if (model == CapacitySpan::severalModels) {
                    spare -= mean.waiting;
                    continue;
                }
                lacking += std::max(mean.waiting - mean.free, 0.0);
                spare += std::max(mean.free - mean.waiting, 0.0);
                m_shortfalls[model].add(step, mean.waiting - mean.free, hours);
            }
            m_shortfalls[std::nullopt].add(step, lacking + std::max(-spare, 0.0), hours);
        }
    }

    void addIdleHours(const UsageLedger &ledger)
    {
        const TimeRange period = m_capacity.grid.range;
        const auto recorded = ledger.capacity.find(CapacitySpan::severalModels);
        if (recorded == ledger.capacity.end())
            return;
        std::vector<TimeRange> spans;
        std::ranges::transform(recorded->second, std::back_inserter(spans), &CapacitySpan::span);
        const TimeSet counted = TimeSet(spans).intersected(TimeSet({period}));
        const TimeSet read = counted.intersected(ledger.timesOf(RecordedSpan::gpuUse));

        const bool isPartial = hoursIn(period, counted.intersected(ledger.timesOf(RecordedSpan::gpuUse, 1))) <
                               nearlyAllRead * hoursIn(period, counted);

        std::map<QString, double> idle;
        for (const UsageLedger::Hold &hold : ledger.holds) {
            if (hold.idle)
                idle[hold.row->gpuModel] += hold.idleHoursIn(period, read);
        }
        for (const QString &name : ledger.capacity | std::views::keys) {
            if (name == CapacitySpan::severalModels)
                continue;
            ModelCapacity &model = modelNamed(name);
            const double hours = std::min(idle[name], model.hours.held - model.idleHours.value_or(0));
            for (ModelCapacity *sum : {&model, &m_capacity.all}) {
                sum->isIdlePartial |= isPartial;
                // If only some GPUs were read, leave a zero unknown. This model's GPUs may be those that were
                // not read.
                if (hours > 0 || !isPartial)
                    sum->idleHours = sum->idleHours.value_or(0) + hours;
            }
        }
    }

    Capacity m_capacity;
    std::map<QString, ModelCapacity> m_models;
    // By model. As in `ModelCapacity::model`, the unset key is for all models.
    std::map<std::optional<QString>, Shortfalls> m_shortfalls;
};

} // namespace

QString ModelCapacity::label() const
{
    return !model ? tr("All models") : model->isEmpty() ? tr("Unlabelled GPUs") : plainLine(*model);
}

QString ModelCapacity::describeDemand() const
{
    if (hours.waiting <= 0)
        return model ? tr("No job waited for these GPUs alone.") : tr("No job waited for GPUs.");
    if (shortage.gpuHours <= 0)
        return tr("While jobs waited, as many GPUs were free as they asked for. Look at the quotas, and at "
                  "how the free GPUs were spread over the nodes.");
    return tr("Waiting jobs asked for more GPUs than were free for %1 of the time. That shortage came to %4 "
              "GPU-hours, and %2 would have covered %3 of them.")
        .arg(formatShare(shortage.percentOfTime),
             countOf(qint64(shortage.usualGpus), "more GPU", "more GPUs"), formatHours(shortage.savedHours),
             formatHours(shortage.gpuHours));
}

QString Capacity::describe() const
{
    return tr("In the time recorded, the nodes offered %1 GPU-hours: %2 held, %3 free and %4 unavailable.")
        .arg(formatHours(all.hours.all()), formatHours(all.hours.held), formatHours(all.hours.free),
             formatHours(all.hours.unavailable));
}

Capacity Capacity::of(const std::vector<UsageLedger> &ledgers, TimeRange period)
{
    CapacityBuilder builder(period);
    for (const UsageLedger &ledger : ledgers)
        builder.add(ledger, 1 / double(ledgers.size()));
    return builder.finish();
}

} // namespace batchscope
