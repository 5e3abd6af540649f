#include "models/cluster/catalogue.h"
#include "models/fleet/adoption.h"
#include "models/support/format.h"

#include <cmath>
#include <ranges>

namespace batchscope {

QString labelOfIntegration(const QString &name)
{
    const auto frameworks = Catalogue::builtIn().frameworks();
    const auto found = std::ranges::find(frameworks, name, &Framework::integration);
    return found == frameworks.end() ? plainLine(name) : (*found).name;
}

QString formatManagedShare(std::optional<double> percent)
{
    if (percent > 0 && percent < 100)
        percent = std::clamp(std::round(*percent), 1.0, 99.0);
    return formatPercent(percent);
}

QString formatPoints(std::optional<double> points)
{
    if (!points)
        return unknownMark();
    const qint64 whole = qRound64(*points);
    return whole == 0 ? tr("no change")
                      : (whole > 0 ? u'+' : u'−') + countOf(std::abs(whole), "point", "points");
}

QString Adoption::describeCoverage() const
{
    QStringList parts;
    if (clusters.size() > 1)
        parts.append(tr("%1 of %2 clusters").arg(clustersWithFigures()).arg(clusters.size()));
    double covered = 0;
    double before = 0;
    for (const ClusterAdoption &cluster : clusters) {
        covered += cluster.covered / double(clusters.size());
        before += cluster.coveredBefore / double(clusters.size());
    }
    if (period)
        parts.append(tr("%1 of the period recorded, %2 of the one before")
                         .arg(formatShare(covered), formatShare(before)));
    if (std::ranges::any_of(clusters, &ClusterAdoption::isPartial))
        parts.append(tr("some jobs were not visible"));
    return parts.join(u" · "_s);
}

QString Adoption::describeTotal() const
{
    if (!total.jobs)
        return tr("The number of jobs is not known.");
    const JobTally &jobs = *total.jobs;
    // Without a recording, jobs that were deleted soon are missing.
    const QString which = !period ? (jobs.total() == 1 ? tr("that exists now") : tr("that exist now"))
                          : clustersWithFigures() > 0
                              ? tr("created")
                              : tr("from that time that still existed when recording began");
    if (jobs.total() == 0)
        return period ? tr("No job was created in the time recorded.") : tr("There are no jobs.");
    if (!jobs.isTold())
        return tr("It is not known how many of the %1 %2 are Kueue's.")
            .arg(countOf(jobs.total(), "job", "jobs"), which);

    QString text = (period ? tr("Kueue managed %1 of the %2 %3") : tr("Kueue manages %1 of the %2 %3"))
                       .arg(formatManagedShare(jobs.share()),
                            countOf(jobs.managed + jobs.unmanaged, "job", "jobs"), which);
    if (total.before && total.before->share())
        text += tr(", against %1 in the period before").arg(formatManagedShare(total.before->share()));
    return text +
           (jobs.unknown > 0 ? tr(". For %1 more it is not known.").arg(formatCount(jobs.unknown)) : u"."_s);
}

QStringList Adoption::describeChanges() const
{
    std::multimap<Timestamp, QString> lines;
    const auto add = [&](Timestamp when, const ContextLabel &context, const QString &what) {
        const QString day = toDateTime(when).toString(u"d MMM yyyy");
        lines.emplace(when, clusters.size() > 1 ? tr("%1: %2 in %3").arg(day, what, context.shortName())
                                                : tr("%1: %2").arg(day, what));
    };
    for (const IntegrationChange &change : changes)
        add(change.at, change.context,
            (change.enabled ? tr("%1 turned on") : tr("%1 turned off")).arg(labelOfIntegration(change.name)));
    for (const VersionChange &change : upgrades)
        add(change.at, change.context,
            tr("Kueue %1 replaced %2").arg(plainLine(change.to, 40), plainLine(change.from, 40)));
    const auto newestFirst = lines | std::views::reverse | std::views::values;
    return {newestFirst.begin(), newestFirst.end()};
}

QStringList Adoption::describeDifferences() const
{
    QStringList lines;
    for (const ClusterAdoption &cluster : clusters) {
        for (const QString &difference : cluster.differences)
            lines.append(tr("%1 %2").arg(cluster.context.shortName(), difference));
    }
    return lines;
}

} // namespace batchscope
