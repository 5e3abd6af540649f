// The part of a digest that stands before its sections.
#include "models/digest/digest.h"
#include "models/support/format.h"
#include "models/support/text.h"

namespace batchscope {

namespace {

QString withCost(const QString &text, std::optional<double> cost, const Usage &usage)
{
    return cost > 0 ? tr("%1 (%2)").arg(text, usage.query.prices.format(cost)) : text;
}

QString shareOf(double part, double whole)
{
    return part > 0 ? formatShare(100 * part / whole) : formatPercent(0);
}

QString tellTotal(const Usage &usage)
{
    const UsageFigures &all = usage.total.now;
    QString text =
        tr("%1 ran, and GPUs were held for %2 GPU-hours")
            .arg(countOf(qint64(all.jobsRun.value_or(0)), "job", "jobs"), formatHours(all.gpuHours));
    // Say so when much of the period was not recorded. Otherwise someone who reads only the sentences would
    // take a few hours for the whole period.
    constexpr double mostOfIt = 80;
    if (all.covered < mostOfIt)
        text = tr("With %1 of the period recorded, at least %2").arg(formatShare(all.covered), text);
    if (const std::optional<double> change = usage.total.changes.gpuHours) {
        const QString amount = formatPercent(std::round(std::abs(*change)));
        text += std::abs(*change) < 1 ? tr(" (about as many as in the period before)")
                : *change > 0         ? tr(" (%1 more than in the period before)").arg(amount)
                                      : tr(" (%1 fewer than in the period before)").arg(amount);
    }
    return all.cost ? tr("%1 at a cost of %2.").arg(text, usage.query.prices.format(all.cost)) : text + u'.';
}

QString tellTeams(const Usage &usage)
{
    const double whole = usage.total.now.gpuHours.value_or(0);
    QStringList names;
    QStringList shares;
    for (const UsageRow &row : usage.rows) {
        if (row.name.isEmpty() || !(row.now.gpuHours > 0) || names.size() == 3)
            continue;
        names.append(usage.labelOf(row));
        shares.append(shareOf(row.now.gpuHours.value_or(0), whole));
    }
    if (names.isEmpty())
        return whole > 0 ? tr("None of those hours belongs to a team, since no job has the label %1.")
                               .arg(plainLine(usage.query.teamLabel))
                         : tr("No team held a GPU.");
    const QString first =
        tr("Among the teams, %1 held the most, with %2 of those hours").arg(names[0], shares[0]);
    if (names.size() == 1)
        return first + u'.';
    if (names.size() == 2)
        return tr("%1, followed by %2 with %3.").arg(first, names[1], shares[1]);
    return tr("%1, followed by %2 with %3 and %4 with %5.")
        .arg(first, names[1], shares[1], names[2], shares[2]);
}

QString tellCapacity(const Usage &usage)
{
    const ModelCapacity &all = usage.capacity.all;
    const double whole = all.hours.all();
    if (usage.capacity.covered <= 0)
        return tr("How many GPUs there were was not recorded.");
    if (whole <= 0)
        return tr("No node offered whole GPUs.");
    const QString split =
        tr("Of all GPU time that was recorded, %1 was held, %2 was free and %3 was unavailable")
            .arg(shareOf(all.hours.held, whole), shareOf(all.hours.free, whole),
                 shareOf(all.hours.unavailable, whole));
    const UsageFigures &total = usage.total.now;
    if (!total.idleGpuHours)
        return tr("%1; whether the held GPUs were busy was not measured.").arg(split);
    const QString idle =
        withCost(tr("%1 GPU-hours").arg(formatHours(total.idleGpuHours)), total.idleCost, usage);
    if (total.idleGpuHours == 0)
        return tr("%1; no held GPU was seen to be idle.").arg(split);
    const bool isLowerBound = total.isIdlePartial && total.idleGpuHours >= leastHoursShown;
    return (isLowerBound ? tr("%1; over the period, at least %2 were held but idle.")
                         : tr("%1; over the period, %2 were held but idle."))
        .arg(split, idle);
}

QString tellFailures(const Usage &usage)
{
    const UsageFigures &all = usage.total.now;
    const QString failed = all.jobsFailed > 0
                               ? countOf(qint64(all.jobsFailed.value_or(0)), "job failed", "jobs failed")
                               : tr("No job failed");
    if (!all.lostGpuHours)
        return tr("%1, and the hours that failures lost were not recorded for all of the period.")
            .arg(failed);
    if (all.lostGpuHours == 0)
        return tr("%1, and no GPU time was lost to failures or preemptions.").arg(failed);
    const QString lost = (all.lostGpuHours >= leastHoursShown
                              ? tr("%1, and attempts that failed or were preempted lost up to %2")
                              : tr("%1, and attempts that failed or were preempted lost %2"))
                             .arg(failed, withCost(tr("%1 GPU-hours").arg(formatHours(all.lostGpuHours)),
                                                   all.lostCost, usage));
    const auto worst = std::ranges::max_element(usage.failures, {}, &CauseTotal::lostGpuHours);
    if (worst == usage.failures.end() || worst->cause == FailureCause::Unknown)
        return lost + u'.';
    return tr("%1; the costliest cause was \"%2\".").arg(lost, labelOf(worst->cause));
}

QString tellWaits(const Usage &usage)
{
    const std::optional<double> median = usage.total.now.waitP50;
    const QString waits =
        median ? tr("Half of the jobs started within %1").arg(formatAge(Duration(qRound64(*median * 1000))))
               : tr("No job is known to have started");
    const Capacity &capacity = usage.capacity;
    if (capacity.covered <= 0 || capacity.all.hours.all() <= 0)
        return waits + u'.';
    if (capacity.all.shortage.gpuHours <= 0)
        return tr("%1, and waiting jobs were never seen to ask for more GPUs than were free.").arg(waits);
    const QString text =
        tr("%1, and waiting jobs asked for more GPUs than were free for %2 of the time recorded")
            .arg(waits, formatShare(capacity.all.shortage.percentOfTime));
    const auto scarcest = std::ranges::max_element(
        capacity.models, {}, [](const ModelCapacity &one) { return one.shortage.gpuHours; });
    const bool standsOut =
        capacity.models.size() > 1 && 2 * scarcest->shortage.gpuHours > capacity.all.shortage.gpuHours;
    return standsOut ? tr("%1, above all for %2.").arg(text, scarcest->label()) : text + u'.';
}

QString describeChange(std::optional<double> percent)
{
    return percent ? tr("%1 on the period before").arg(formatChange(percent)) : QString();
}

} // namespace

QString Digest::title() const
{
    return usage().scope().context.isDemo ? tr("Cluster digest (demo data)") : tr("Cluster digest");
}

QString Digest::subtitle() const
{
    QStringList clusters;
    for (const Usage::Recording &cluster : usage().clusters)
        clusters.append(plainLine(cluster.context.shortName(), 60));
    QStringList parts{shortList(clusters, 6), formatRange(usage().query.period.range)};
    if (const QStringList &namespaces = usage().query.namespaces; !namespaces.isEmpty())
        parts.insert(1, (namespaces.size() == 1 ? tr("namespace %1") : tr("namespaces %1"))
                            .arg(plainLine(shortList(namespaces, 6))));
    return parts.join(u" · "_s);
}

QStringList Digest::sentences() const
{
    return {tellTotal(usage()), tellTeams(usage()), tellCapacity(usage()), tellFailures(usage()),
            tellWaits(usage())};
}

bool Digest::isWellRecorded() const
{
    constexpr double nearlyAll = 99;
    return usage().total.now.covered >= nearlyAll && !usage().total.now.isPartial &&
           usage().unanswered.isEmpty();
}

QString Digest::coverage() const
{
    const Usage &all = usage();
    QStringList sentences{
        tr("%1 of the period was recorded.").arg(capitalised(formatShare(all.total.now.covered)))};
    QStringList missing;
    for (const Usage::Recording &cluster : all.clusters) {
        if (cluster.covered <= 0)
            missing.append(plainLine(cluster.context.shortName(), 60));
    }
    if (!missing.isEmpty())
        sentences.append(tr("Nothing of it was recorded for %1.").arg(shortList(missing, 10)));
    if (all.total.now.covered < 99.5)
        sentences.append(
            tr("Jobs that came and went in the rest are missing, so the totals may be too low."));
    if (all.total.now.isPartial)
        sentences.append(tr("Some namespaces or kinds of job could not be read."));
    if (!all.query.namespaces.isEmpty())
        sentences.append(tr("Capacity, demand and nodes are those of whole clusters."));
    if (!all.unanswered.isEmpty())
        sentences.append(all.unanswered);
    return sentences.join(u' ');
}

std::vector<Digest::Tile> Digest::tiles() const
{
    const Usage &all = usage();
    const auto &[name, now, before, changes] = all.total;
    const Prices &prices = all.query.prices;
    const GpuSplit &hours = all.capacity.all.hours;
    const auto costOrNothing = [&prices](std::optional<double> cost) {
        return cost ? prices.format(cost) : QString();
    };

    std::vector<Tile> tiles{
        {formatHours(now.gpuHours), tr("GPU-hours held"), describeChange(changes.gpuHours)}};
    if (prices.gpuHour.isEmpty())
        tiles.push_back({formatDecimal(now.jobsRun), tr("Jobs run"), describeChange(changes.jobsRun)});
    else
        tiles.push_back({prices.format(now.cost), tr("Cost"),
                         now.cost ? describeChange(changes.cost) : tr("Some hours have no price")});
    tiles.push_back({hours.all() > 0 ? shareOf(hours.held, hours.all()) : unknownMark(),
                     tr("Of capacity held"),
                     hours.all() > 0 ? tr("%1 free").arg(shareOf(hours.free, hours.all())) : QString()});
    tiles.push_back({formatHoursOrMore(now.idleGpuHours, now.isIdlePartial), tr("GPU-hours idle"),
                     !now.idleGpuHours   ? tr("Not measured")
                     : now.isIdlePartial ? tr("Measured in part")
                                         : costOrNothing(now.idleCost)});
    tiles.push_back({formatHours(now.lostGpuHours), tr("GPU-hours lost"),
                     now.lostGpuHours ? costOrNothing(now.lostCost) : tr("Not recorded")});
    return tiles;
}

} // namespace batchscope
