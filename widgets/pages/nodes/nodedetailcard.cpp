#include "widgets/pages/nodes/nodedetailcard.h"

#include "models/analysis/portion.h"
#include "models/findings/unhealthynodes.h"
#include "models/support/format.h"
#include "widgets/kit/changedialogs.h"
#include "widgets/kit/links.h"
#include "widgets/pages/nodes/gpurows.h"

#include <QMenu>

#include <algorithm>

namespace batchscope {

namespace {

using Row = TwoLineList::Row;
enum Section { Pods, Jobs, Gpus, Conditions };

/// One pod, or one job's pods on this node.
struct Share {
    QString name;
    std::optional<Drilldown> link;
    int pods = 0;
    LoadWindow::Load asked;
    double gpus = 0;
    std::optional<LoadWindow::Load> used = LoadWindow::Load();
};

std::vector<Row> shareRows(const NodeDetail &detail, bool byJob)
{
    std::vector<Share> shares;
    for (const auto &[pod, job, asked, gpus, usage, jobUid] : detail.residents) {
        const QString name = byJob ? job : pod;
        if (name.isEmpty())
            continue;
        const auto known = std::ranges::find(shares, name, &Share::name);
        Share &share =
            known == shares.end()
                ? shares.emplace_back(Share{
                      name, jobUid.isEmpty() ? std::nullopt : std::optional(Drilldown::toJob(jobUid, job))})
                : *known;
        ++share.pods;
        share.asked.cores += asked.cores;
        share.asked.bytes += asked.bytes;
        share.gpus += gpus;
        share.used = share.used && usage ? std::optional(LoadWindow::Load{share.used->cores + usage->cores,
                                                                          share.used->bytes + usage->bytes})
                                         : std::nullopt;
    }
    std::vector<Row> rows;
    if (!detail.usageProblem.isEmpty())
        rows.push_back({tr("Pods' usage is missing"), detail.usageProblem, {}, Tone::Fault});
    for (const auto &[name, link, pods, asked, gpus, used] : shares) {
        QStringList tags{byJob ? countOf(pods, "pod", "pods") : QString(),
                         gpus > 0 ? amountOf(gpus, "GPU", "GPUs") : QString()};
        tags.removeAll(QString());
        const QString cores = amountOf(asked.cores, "core", "cores");
        const QString bytes = formatBytes(asked.bytes);
        const QString usage =
            used ? tr("Uses %1 of %2, %3 of %4 requested")
                       .arg(formatDecimal(used->cores), cores, formatBytes(used->bytes), bytes)
                 : tr("Usage unknown · requests %1, %2").arg(cores, bytes);
        rows.push_back({name, usage, tags.join(u" · "_s), std::nullopt, link});
    }
    return rows;
}

std::vector<Row> tenantRows(const NodeDetail &detail)
{
    std::vector<Row> rows;
    rows.reserve(detail.pastTenants.size());
    for (const auto &[name, job, owner, pods, gpus] : detail.pastTenants) {
        const QString count = countOf(pods, "pod", "pods");
        rows.push_back({name, owner.isEmpty() ? count : tr("%1 · owner %2").arg(count, owner),
                        gpus > 0 ? amountOf(*gpus, "GPU", "GPUs") : QString(), std::nullopt,
                        job.isEmpty() ? std::nullopt : std::optional(Drilldown::toJob(job, name))});
    }
    return rows;
}

std::optional<Row> noteOnPods(const Provenance &from)
{
    const Source &pods = from.source(sources::pods);
    if (pods.state == SourceState::Loading)
        return Row{tr("Loading…")};
    if (pods.coverage != Coverage::All)
        return Row{tr("Not all pods can be read"), pods.detail, {}, Tone::Warning};
    return std::nullopt;
}

std::optional<Row> noteOnJobs(const Provenance &from)
{
    if (std::optional<Row> ofPods = noteOnPods(from))
        return ofPods;
    if (!hasLoaded(Portion::Everything, from))
        return Row{tr("Loading…")};
    for (const Source &source : from.sources) {
        if (from.catalogue && from.catalogue->findResource(source.name) &&
            source.coverageOf({}) != Coverage::All)
            return Row{tr("Not all jobs can be read"), source.detail, {}, Tone::Warning};
    }
    return std::nullopt;
}

} // namespace

NodeDetailCard::NodeDetailCard(Fetch fetch)
    : DetailCard(u"nodeDetail"_s, {tr("Pods"), tr("Jobs"), tr("GPUs"), tr("Conditions")}),
      m_fetch(std::move(fetch)),
      m_cordon(new CopyButton(tr("Copy the cordon command"))),
      m_detail([this] { fill(); })
{
    addButton(m_cordon);
    QMenu &whatIf = addWhatIfMenu();
    const auto name = [this] { return m_node ? m_node->name : QString(); };
    whatIf.addAction(tr("Drain this node"), this, [this, name] { openWhatIf(this, {DrainNode{name()}}); });
    whatIf.addAction(tr("Add nodes like it…"), this, [this, name] { askForNodes(this, name()); });
}

void NodeDetailCard::setNode(const NodeRow *node, const Provenance &from)
{
    m_node = node ? std::optional(*node) : std::nullopt;
    if (!node) {
        m_detail.follow({}, {});
        return;
    }
    const Scope scope = from.scope();
    m_now = scope.at;
    m_isPast = scope.isPast;
    m_noteOnPods = noteOnPods(from);
    m_noteOnJobs = noteOnJobs(from);
    const QString name = node->name;
    // The notes are part of the subject, so that an answer from before the pods or the jobs had loaded is
    // dropped when its note goes.
    const QStringList subject{scope.subjectOf(name), m_noteOnPods.value_or(Row()).title,
                              m_noteOnJobs.value_or(Row()).title};
    m_detail.follow(subject.join(u'\n'), [&] { return m_fetch(name); }, 15s);

    std::vector<Fact> readings = describeLoad(*node);
    if (node->load)
        readings.insert(readings.begin(),
                        {tr("Load"), tr("%1 (%2)").arg(capitalised(keyOf(*node->load)), node->loadBasis())});
    for (const Taint &taint : node->taints)
        readings.push_back(
            {tr("Taint"),
             plainLine(tr("%1:%2").arg(taint.value.isEmpty() ? taint.key : taint.key + u'=' + taint.value,
                                       taint.effect))});
    const QString pool = node->pool.isEmpty() ? QString() : tr("pool %1").arg(node->pool);
    const QString jobs = tr("its jobs");
    m_cordon->setContent(scope.isPast ? QString() : cordonCommandFor(*node, from.settings.kubectl));
    setWhatIfShown(!scope.isPast);
    // Hide the Pods section for a past moment, because history does not record individual pods.
    setSectionsShown({!scope.isPast, true});
    setAbout({.object = {scope.context.name, sources::nodes, {}, scope.isPast ? QString() : name},
              .title = name,
              .summary = {node->condition(),
                          node->health.state == Health::Ok        ? QString()
                          : node->health.state == Health::Unknown ? tr("health unknown")
                                                                  : labelOf(node->health.state),
                          pool, jobs},
              .explanation = node->health.describe(),
              .facts = readings,
              .links = {{pool, {.page = Drilldown::Page::Nodes, .text = u"pool:"_s + node->pool}},
                        {jobs, {.text = u"node:"_s + name}}}});
    fill();
}

std::optional<std::vector<Row>> NodeDetailCard::residentRows(bool byJob) const
{
    const std::optional<NodeDetail> &detail = m_detail.answer();
    if (!detail)
        return std::nullopt;
    std::vector<Row> rows = m_isPast ? tenantRows(*detail) : shareRows(*detail, byJob);
    if (const std::optional<Row> &note = byJob ? m_noteOnJobs : m_noteOnPods)
        rows.push_back(*note);
    return rows;
}

std::optional<std::vector<Row>> NodeDetailCard::rowsIn(int section) const
{
    if (!m_node)
        return std::nullopt;
    if (m_isPast && section == Gpus)
        return std::vector<Row>{
            {tr("Single GPUs are not recorded"), tr("History has how many of them each job held.")}};
    if (section == Gpus)
        return gpuRows(*m_node, m_detail.answer());
    if (section != Conditions)
        return residentRows(section == Jobs);
    std::vector<Row> rows;
    for (const NodeCondition &condition : m_node->conditions)
        rows.push_back({tr("%1: %2").arg(condition.type, condition.status), condition.message,
                        condition.since ? tr("for %1").arg(formatAge(m_now - *condition.since)) : QString(),
                        toneOf(healthOf(condition))});
    return rows;
}

} // namespace batchscope
