#include "models/analysis/search.h"

#include "models/support/format.h"

#include <set>

namespace batchscope {

namespace {

/// The best matches of one kind.
class Shortlist
{
public:
    Shortlist(const QStringList &words, QString kind) : m_words(words), m_kind(std::move(kind)) {}

    /// `describe` gives the hit's detail and link. It is called only for a match.
    template <typename Describe>
    void consider(const QString &name, const QString &alsoIn, Describe describe)
    {
        const std::optional<int> rank = rankOfMatch(m_words, name, alsoIn);
        m_matches += rank ? 1 : 0;
        if (!rank || (m_best.size() == mostHits && *rank >= m_best.back().rank))
            return;
        const auto [detail, link] = describe();
        m_best.insert(std::ranges::upper_bound(m_best, *rank, {}, &SearchHit::rank),
                      {name, detail, m_kind, link, *rank});
        m_best.resize(std::min(m_best.size(), mostHits));
    }

    /// Appends the best matches to `hits`. If there are more, and `page` is set, a last hit leads to all of
    /// them on that page.
    void appendTo(std::vector<SearchHit> &hits, std::optional<Drilldown::Page> page) const
    {
        hits.insert(hits.end(), m_best.begin(), m_best.end());
        if (page && m_matches > std::ssize(m_best))
            hits.push_back({tr("All %1 that match").arg(formatCount(m_matches)),
                            tr("Show them as a list"),
                            m_kind,
                            {.page = *page, .text = m_words.join(u' ')},
                            m_best.back().rank});
    }

private:
    static constexpr size_t mostHits = 6;

    const QStringList &m_words;
    QString m_kind;
    std::vector<SearchHit> m_best;
    qint64 m_matches = 0;
};

void findOwners(std::vector<SearchHit> &hits, const Analysis &analysis, const QStringList &words)
{
    std::set<QString> names;
    for (const JobGroup &group : analysis.jobGroups)
        names.insert(group.owner);
    Shortlist owners(words, tr("Owner"));
    for (const QString &name : names)
        owners.consider(name, {}, [&] {
            return std::pair(tr("The jobs that they submitted"), Drilldown::toOwner(name));
        });
    owners.appendTo(hits, std::nullopt);
}

void findTeams(std::vector<SearchHit> &hits, const Analysis &analysis, const QStringList &words,
               const QString &teamLabel)
{
    Shortlist namespaces(words, teamLabel.isEmpty() ? tr("Team") : tr("Namespace"));
    for (const QString &name : analysis.namespaces)
        namespaces.consider(name, {}, [&] {
            return std::pair(tr("The jobs of this namespace"), Drilldown::toNamespace(name));
        });
    namespaces.appendTo(hits, std::nullopt);
    if (teamLabel.isEmpty())
        return;
    std::set<QString> names;
    for (const JobRow &job : analysis.jobs.rows)
        names.insert(job.label(teamLabel));
    Shortlist teams(words, tr("Team"));
    for (const QString &name : names)
        teams.consider(name, {}, [&] {
            return std::pair(tr("The jobs with this value of %1").arg(teamLabel),
                             Drilldown::toTeam(teamLabel, name));
        });
    teams.appendTo(hits, std::nullopt);
}

} // namespace

std::optional<int> rankOfMatch(const QStringList &words, const QString &name, const QString &alsoIn)
{
    bool isInName = true;
    for (const QString &word : words) {
        if (name.contains(word, Qt::CaseInsensitive))
            continue;
        if (!alsoIn.contains(word, Qt::CaseInsensitive))
            return std::nullopt;
        isInName = false;
    }
    if (!isInName)
        return 3;
    const QString whole = words.join(u' ');
    if (name.compare(whole, Qt::CaseInsensitive) == 0)
        return 0;
    return name.startsWith(whole, Qt::CaseInsensitive) || name.endsWith(whole, Qt::CaseInsensitive) ? 1 : 2;
}

std::vector<SearchHit> searchCluster(const Analysis &analysis, const QStringList &words,
                                     const QString &teamLabel)
{
    using Page = Drilldown::Page;
    std::vector<SearchHit> hits;
    Shortlist queues(words, tr("Queue"));
    for (const QueueRow &queue : analysis.queues.rows) {
        queues.consider(queue.label(), queue.above.join(u' '), [&] {
            return std::pair(
                tr("%1 queued, %2 admitted").arg(formatCount(queue.pending), formatCount(queue.admitted)),
                Drilldown::toQueue(queue.id));
        });
    }
    queues.appendTo(hits, Page::Queues);
    findTeams(hits, analysis, words, teamLabel);
    findOwners(hits, analysis, words);

    Shortlist nodes(words, tr("Node"));
    for (const NodeRow &node : analysis.nodes.rows)
        nodes.consider(node.name, node.pool + u' ' + node.condition(),
                       [&] { return std::pair(node.condition(), Drilldown::toNode(node.name)); });
    nodes.appendTo(hits, Page::Nodes);

    Shortlist jobs(words, tr("Job"));
    const bool hasNamespace = words.join(u' ').contains(u'/');
    for (const JobRow &job : analysis.jobs.rows) {
        const JobRecord &record = *job.record;
        if (!std::ranges::all_of(words, std::bind_front(&JobRow::mentions, &job)))
            continue;
        jobs.consider(hasNamespace ? record.qualifiedName() : record.name, words.join(u' '), [&] {
            return std::pair(
                QStringList{record.namespaceName, record.framework->name, labelOf(job.state)}.join(u" · "_s),
                Drilldown::toJob(record.uid, record.qualifiedName()));
        });
    }
    jobs.appendTo(hits, Page::Jobs);

    Shortlist findings(words, tr("Finding"));
    for (const Finding &finding : analysis.findings.rows) {
        findings.consider(tr("%1: %2").arg(labelOf(finding.kind), finding.subject), keyOf(finding.kind), [&] {
            return std::pair(finding.message,
                             Drilldown{.page = Page::Findings, .key = finding.id().toUtf8()});
        });
    }
    findings.appendTo(hits, Page::Findings);
    return hits;
}

std::vector<SearchHit> searchContexts(const std::vector<ContextLabel> &contexts, const QStringList &words)
{
    Shortlist best(words, tr("Context"));
    for (const ContextLabel &context : contexts)
        best.consider(context.shortName(), context.name, [&] {
            return std::pair(tr("Switch to it"),
                             Drilldown{.page = Drilldown::Page::Overview, .context = context.name});
        });
    std::vector<SearchHit> hits;
    best.appendTo(hits, std::nullopt);
    return hits;
}

} // namespace batchscope
