// The sections of a digest, and its notes.
#include "models/digest/digest.h"
#include "models/nodes/nodehealth.h"
#include "models/support/format.h"
#include "models/support/sums.h"
#include "models/support/text.h"

namespace batchscope {

namespace {

constexpr qsizetype mostDigestRows = 15;

Digest::Grid usageGrid(const Usage &usage)
{
    const Prices &prices = usage.query.prices;
    const double whole = usage.total.now.gpuHours.value_or(0);
    const bool hasChange = usage.total.changes.gpuHours.has_value();
    const auto cells = [&](const QString &name, const UsageFigures &figures, std::optional<double> change) {
        QStringList row{name, formatDecimal(figures.jobsRun), formatHours(figures.gpuHours),
                        figures.gpuHours > 0 ? formatShare(100 * figures.gpuHours.value_or(0) / whole)
                                             : QString()};
        if (hasChange)
            row.append(change ? formatChange(change) : QString());
        row << formatHoursOrMore(figures.idleGpuHours, figures.isIdlePartial && figures.gpuHours > 0)
            << formatHours(figures.lostGpuHours);
        return prices.gpuHour.isEmpty() ? row : row << prices.format(figures.cost);
    };

    Digest::Grid grid{{capitalised(nounOf(usage.query.by)), tr("Jobs"), tr("GPU-hours"), tr("Share")}};
    if (hasChange)
        grid.header.append(tr("Change"));
    grid.header << tr("Idle") << tr("Lost");
    if (!prices.gpuHour.isEmpty())
        grid.header.append(tr("Cost"));

    // The groups that do not fit share one last row, so that the rows add up to the total.
    constexpr std::array summed{&UsageFigures::jobsRun, &UsageFigures::gpuHours, &UsageFigures::idleGpuHours,
                                &UsageFigures::lostGpuHours, &UsageFigures::cost};
    UsageFigures rest{.isIdlePartial = usage.total.now.isIdlePartial};
    for (const auto figure : summed)
        rest.*figure = 0;
    qint64 others = 0;
    for (const UsageRow &row : usage.rows) {
        const bool usedAnything = row.now.jobsRun > 0 || row.now.gpuHours > 0;
        if (!usedAnything && usage.query.by != UsageGrouping::Context)
            continue;
        if (grid.rows.size() < mostDigestRows) {
            grid.rows.append(cells(usage.labelOf(row), row.now, row.changes.gpuHours));
            continue;
        }
        ++others;
        for (const auto figure : summed)
            addKnown(rest.*figure, row.now.*figure);
    }
    if (others > 0)
        grid.rows.append(cells(countOf(others, "other", "others"), rest, std::nullopt));
    if (grid.rows.size() > 1)
        grid.total = cells(tr("In all"), usage.total.now, usage.total.changes.gpuHours);
    return grid;
}

Digest::Section capacitySection(const Capacity &capacity)
{
    Digest::Section section{tr("Capacity")};
    if (capacity.models.empty()) {
        section.text = capacity.covered > 0 ? tr("No node offered whole GPUs.")
                                            : tr("Capacity was not recorded in this period.");
        return section;
    }
    const auto cells = [](const ModelCapacity &one) {
        return QStringList{one.label(),
                           formatHours(one.hours.all()),
                           formatHours(one.hours.held),
                           formatHoursOrMore(one.idleHours, one.isIdlePartial),
                           formatHours(one.hours.free),
                           formatHours(one.hours.unavailable)};
    };
    section.text = tr("Each GPU-hour is held, free or unavailable. Capacity was recorded for %1 of the "
                      "period, and only that time counts here.")
                       .arg(formatShare(capacity.covered));
    section.picture = Digest::Picture::Capacity;
    section.grid.header = QStringList{tr("GPU model"),      tr("GPU-hours"), tr("Held"),
                                      tr("Of those, idle"), tr("Free"),      tr("Unavailable")};
    std::ranges::transform(capacity.models, std::back_inserter(section.grid.rows), cells);
    if (capacity.models.size() > 1)
        section.grid.total = cells(capacity.all);
    return section;
}

Digest::Section failuresSection(const Usage &usage)
{
    Digest::Section section{tr("Failures by cause"),
                            usage.failures.empty() ? tr("No failure was recorded.")
                                                   : tr("A job counts once for each cause that ended one of "
                                                        "its attempts, even if a retry succeeded.")};
    section.grid.header =
        QStringList{tr("Cause"), tr("Jobs"), tr("The cluster's fault"), tr("GPU-hours lost")};
    for (const auto &[cause, jobs, throughCluster, ofUnknownBlame, lost] : usage.failures)
        section.grid.rows.append({labelOf(cause), formatCount(jobs),
                                  ofUnknownBlame == 0   ? formatCount(throughCluster)
                                  : throughCluster == 0 ? unknownMark()
                                                        : tr("at least %1").arg(formatCount(throughCluster)),
                                  formatHours(lost)});
    return section;
}

Digest::Section nodesSection(const Usage &usage)
{
    const qsizetype count = std::ssize(usage.faultyNodes);
    Digest::Section section{tr("Faulty nodes"),
                            count > 0 ? tr("%1 faulty for some of the time that was recorded.")
                                            .arg(countOf(count, "node was", "nodes were"))
                            : usage.capacity.covered > 0
                                ? tr("No node was seen to be faulty.")
                                : tr("The health of nodes was not recorded in this period.")};
    if (count > mostDigestRows)
        section.text += tr(" These %1 were faulty for longest.").arg(mostDigestRows);
    section.grid.header = QStringList{tr("Node"), tr("Problem"), tr("GPUs"), tr("Faulty for"), tr("Until")};
    const bool isFleet = usage.clusters.size() > 1;
    if (isFleet)
        section.grid.header.insert(1, tr("Cluster"));
    for (const Usage::FaultyNode &node : usage.faultyNodes | std::views::take(mostDigestRows)) {
        QStringList problems;
        std::ranges::transform(node.problems, std::back_inserter(problems), labelOfProblem);
        section.grid.rows.append({plainLine(node.name), problems.join(u", "), formatDecimal(node.gpus),
                                  formatAge(node.length),
                                  toDateTime(node.lastSeen).toString(u"d MMM HH:mm")});
        if (isFleet)
            section.grid.rows.last().insert(1, plainLine(node.context.shortName(), 20));
    }
    return section;
}

} // namespace

std::vector<UsageGrouping> Digest::groupings(bool hasSeveralClusters)
{
    std::vector all{UsageGrouping::Team, UsageGrouping::Owner, UsageGrouping::GpuModel};
    if (hasSeveralClusters)
        all.push_back(UsageGrouping::Context);
    return all;
}

std::vector<Digest::Section> Digest::sections() const
{
    const Usage &all = usage();
    const QString &teamLabel = all.query.teamLabel;
    std::vector<Section> sections{
        {tr("Usage by team"),
         teamLabel.isEmpty() ? tr("A team is a namespace.")
                             : tr("A team is a value of the label %1.").arg(plainLine(teamLabel)),
         all.total.now.gpuHours > 0 ? Picture::Teams : Picture::None, usageGrid(all)},
        {tr("Usage by owner"), tr("The owner is the person whom a job's labels or annotations name."),
         Picture::None, usageGrid(*m_usages.at(1))},
        {tr("Usage by GPU model"), {}, Picture::None, usageGrid(*m_usages.at(2))}};
    if (all.clusters.size() > 1 && m_usages.size() > 3)
        sections.push_back({tr("Usage by cluster"), {}, Picture::None, usageGrid(*m_usages.back())});
    sections.push_back(capacitySection(all.capacity));
    if (!all.capacity.models.empty())
        sections.push_back({tr("Would more GPUs have helped?"),
                            tr("Where the line of held and waiting GPUs rises above the usable ones, waiting "
                               "jobs asked for more than were free."),
                            Picture::Demand});
    sections.push_back(failuresSection(all));
    sections.push_back(nodesSection(all));
    return sections;
}

QStringList Digest::notes() const
{
    const Prices &prices = usage().query.prices;
    QStringList each;
    for (const auto &[model, price] : prices.gpuHour.asKeyValueRange()) {
        if (model != Prices::anyModel)
            each.append(tr("%1 for %2").arg(prices.format(price), plainLine(model)));
    }
    if (const std::optional<double> usual = prices.of(Prices::anyModel))
        each.append((each.isEmpty() ? tr("%1 for every model") : tr("%1 for any other model"))
                        .arg(prices.format(usual)));
    return {tr("A GPU-hour is one GPU held by a pod for one hour, whether or not it was busy."),
            tr("Idle hours are those in which a pod left all of its GPUs unused. They are a part of the "
               "hours held. With ≥, some GPUs were not measured."),
            tr("Lost hours are those of attempts that failed or were preempted. They are an upper bound, "
               "since a checkpoint may have saved some of the work."),
            tr("A GPU is unavailable while nobody holds it and its node takes no pods, as when it is not "
               "ready or is cordoned."),
            each.isEmpty() ? tr("No price is set, so there are no costs.")
                           : tr("A GPU-hour costs %1.").arg(each.join(u", ")),
            tr("A pod tells when it started, and a node does not tell its past. So usage can have hours from "
               "a time that was not recorded, and capacity cannot."),
            tr("A change is shown only against a period of which about as much was recorded. A dash stands "
               "for a figure "
               "that is unknown.")};
}

QString Digest::footer() const
{
    return tr("Made by Batchscope on %1").arg(toDateTime(usage().at).toString(u"d MMM yyyy HH:mm t"));
}

} // namespace batchscope
