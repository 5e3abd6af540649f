#include "models/fleet/adoption.h"

#include "models/fleet/fleet.h"
#include "models/fleet/oddclusters.h"

#include <QRegularExpression>

#include <cmath>
#include <map>

namespace batchscope {

namespace {

/// Counts a MultiKueue job once if both its manager and its worker are among the clusters.
void countCopiesOnce(JobTally &jobs)
{
    const qint64 twice = std::min(jobs.originals, jobs.copies);
    jobs.managed -= twice;
    jobs.originals -= twice;
    jobs.copies -= twice;
}

/// Adds up uses into a row.
class UseSum
{
public:
    void add(const IntegrationUse &use)
    {
        m_trend.resize(std::max(m_trend.size(), use.trend.size()));
        for (size_t i = 0; i < use.trend.size(); ++i)
            m_trend[i] += use.trend[i];
        if (!use.jobs)
            return;
        m_knowsJobs = true;
        m_jobs += *use.jobs;
        m_areAllAlike &= use.before.has_value();
        if (use.before) {
            m_alike += *use.jobs;
            m_before += *use.before;
        }
    }

    void fill(AdoptionRow &row)
    {
        for (JobTally *tally : {&m_jobs, &m_alike, &m_before})
            countCopiesOnce(*tally);
        std::ranges::for_each(m_trend, countCopiesOnce);
        row.trend = m_trend;
        if (m_knowsJobs)
            row.jobs = m_jobs;
        if (m_knowsJobs && m_areAllAlike)
            row.before = m_before;
        if (m_alike.share() && m_before.share())
            row.change = *m_alike.share() - *m_before.share();
    }

private:
    bool m_knowsJobs = false;
    bool m_areAllAlike = true;
    JobTally m_jobs;
    JobTally m_alike;
    JobTally m_before;
    std::vector<JobTally> m_trend;
};

QStringList namesIn(const std::vector<ClusterAdoption> &clusters)
{
    QStringList names;
    for (const ClusterAdoption &cluster : clusters)
        names += cluster.uses.keys();
    names.sort();
    names.removeDuplicates();
    return names;
}

/// Gives different aliases to clusters that have the same short name, as clusters of two accounts can. Each
/// alias adds the words of the context's name that the namesakes do not all share.
void tellNamesakesApart(std::vector<ClusterAdoption> &clusters)
{
    static const QRegularExpression separators(u"[:/_@]"_s);
    const auto wordsOf = [](const ClusterAdoption *cluster) {
        return cluster->context.name.split(separators);
    };
    std::map<QString, std::vector<ClusterAdoption *>> byShortName;
    for (ClusterAdoption &cluster : clusters)
        byShortName[cluster.context.shortName()].push_back(&cluster);
    for (const auto &[shortName, namesakes] : byShortName) {
        for (ClusterAdoption *cluster : namesakes) {
            QStringList words = wordsOf(cluster);
            words.removeIf([&](const QString &word) {
                return std::ranges::all_of(
                    namesakes, [&](const ClusterAdoption *one) { return wordsOf(one).contains(word); });
            });
            if (words.isEmpty())
                continue;
            cluster->context.alias = shortName + u" · "_s + words.join(u' ');
            for (IntegrationChange &change : cluster->changes)
                change.context = cluster->context;
            for (VersionChange &upgrade : cluster->upgrades)
                upgrade.context = cluster->context;
        }
    }
}

ClusterAdoption adoptionOf(const Fleet::Member &member)
{
    const ClusterSummary &summary = member.summary();
    ClusterAdoption cluster{
        .context = summary.context, .hasKueue = summary.hasKueue, .kueueVersion = summary.kueueVersion};
    if (!member.hasAnswered()) {
        cluster.problem = summary.problem.isEmpty() ? tr("It has not answered yet.") : summary.problem;
        return cluster;
    }
    cluster.isPartial = summary.jobs.coverage != Coverage::All;
    const auto useOf = [&](const QString &name) {
        const ClusterSummary::Integration integration = member.integration(name);
        const Fleet::Use use = member.byIntegration.value(name);
        return IntegrationUse{integration.enabled, integration.installed,
                              integration.usesAreKnown ? std::optional(JobTally{use.managed, use.unmanaged})
                                                       : std::nullopt};
    };
    for (const QString &name : summary.integrations.keys())
        cluster.uses.insert(name, useOf(name));
    cluster.otherwise = {.enabled = useOf({}).enabled};
    return cluster;
}

} // namespace

std::optional<double> JobTally::share() const
{
    return managed + unmanaged > 0 ? std::optional(100 * double(managed) / double(managed + unmanaged))
                                   : std::nullopt;
}

JobTally &JobTally::operator+=(const JobTally &other)
{
    managed += other.managed;
    unmanaged += other.unmanaged;
    unknown += other.unknown;
    originals += other.originals;
    copies += other.copies;
    return *this;
}

Adoption Adoption::of(std::vector<ClusterAdoption> clusters, const std::optional<Period> &period,
                      Timestamp now)
{
    const QStringList names = namesIn(clusters);
    tellNamesakesApart(clusters);
    markOddClusters(clusters, names);
    Adoption adoption{.period = period, .at = now, .clusters = std::move(clusters)};

    UseSum all;
    for (const QString &name : names) {
        AdoptionRow &row = adoption.rows.emplace_back(AdoptionRow{name, labelOfIntegration(name)});
        UseSum sum;
        for (const ClusterAdoption &cluster : adoption.clusters) {
            const IntegrationUse use = cluster.use(name);
            row.enabledIn += use.enabled == true ? 1 : 0;
            row.installedIn += use.installed == true ? 1 : 0;
            row.unknownIn += use.enabled ? 0 : 1;
            sum.add(use);
            all.add(use);
        }
        sum.fill(row);
    }
    std::ranges::stable_sort(adoption.rows, std::greater(), [](const AdoptionRow &row) {
        return std::pair(row.jobs.value_or(JobTally()).total(), row.enabledIn);
    });

    adoption.total.label = tr("All integrations");
    all.fill(adoption.total);
    for (const ClusterAdoption &cluster : adoption.clusters) {
        const auto any = [&](auto test) { return std::ranges::any_of(cluster.uses, test) ? 1 : 0; };
        adoption.total.enabledIn += any([](const IntegrationUse &use) { return use.enabled == true; });
        adoption.total.installedIn += cluster.hasKueue == true ? 1 : 0;
        adoption.total.unknownIn += cluster.otherwise.enabled ? 0 : 1;
        adoption.comparedIn += any([](const IntegrationUse &use) { return use.before.has_value(); });
        std::ranges::copy(cluster.changes, std::back_inserter(adoption.changes));
        std::ranges::copy(cluster.upgrades, std::back_inserter(adoption.upgrades));
    }
    std::ranges::stable_sort(adoption.changes, {}, &IntegrationChange::at);
    std::ranges::stable_sort(adoption.upgrades, {}, &VersionChange::at);
    return adoption;
}

Adoption Adoption::of(const Fleet &fleet)
{
    std::vector<ClusterAdoption> clusters;
    std::ranges::transform(fleet.clusters, std::back_inserter(clusters), adoptionOf);
    Adoption adoption = of(std::move(clusters), std::nullopt, fleet.at);
    if (fleet.answered == 0)
        adoption.problem = tr("No cluster has answered.");
    return adoption;
}

Scope Adoption::scope() const
{
    std::vector<ContextLabel> labels;
    std::ranges::transform(clusters, std::back_inserter(labels), &ClusterAdoption::context);
    return {.context = labelOfAll(labels), .namespaces = namespaces, .at = at};
}

const AdoptionRow *Adoption::find(const QString &name) const
{
    const auto found = std::ranges::find(rows, name, &AdoptionRow::name);
    return found == rows.end() ? nullptr : &*found;
}

bool Adoption::isInPlay(const AdoptionRow &row) const
{
    return row.enabledIn > 0 || std::ranges::count(changes, row.name, &IntegrationChange::name) > 0 ||
           row.jobs.value_or(JobTally()).total() > 0 || row.before.value_or(JobTally()).total() > 0;
}

qint64 Adoption::clustersWithFigures() const
{
    return std::ranges::count_if(clusters, &QString::isEmpty, &ClusterAdoption::problem);
}

} // namespace batchscope
