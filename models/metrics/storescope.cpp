#include "models/metrics/storescope.h"

#include "models/metrics/matchers.h"
#include "models/metrics/promql.h"
#include "models/support/format.h"

#include <QRegularExpression>
#include <QSet>

#include <map>

namespace batchscope {

namespace {

constexpr auto ofKubernetes = "kube_node_info"_L1;
constexpr auto ofGpus = "DCGM"_L1;

/// One series that names a node.
struct Sighting {
    const Labels *labels = nullptr;
    QString witness;
    QString node;           ///< Empty unless it is ours.
    QString otherName;      ///< Empty if it is ours.
    bool isForeign = false; ///< It is known not to be ours, which takes a list of all our nodes.

    /// node-exporter also runs on machines that are in no cluster, and often goes by a name that no node has.
    bool isFirm() const { return witness == ofKubernetes || witness == ofGpus; }
    /// What tells two machines of one name apart, where the series has it.
    QString machine() const { return labels->value(u"UUID"_s, labels->value(u"system_uuid"_s)); }
    QStringList valuesOf(const QStringList &names) const
    {
        QStringList values;
        for (const QString &name : names)
            values.append(labels->value(name));
        return values;
    }
};

using Sightings = std::vector<Sighting>;

Sightings sightingsIn(const std::vector<MetricValue> &answer, const NodeNames &names)
{
    Sightings sightings;
    sightings.reserve(answer.size());
    for (const MetricValue &one : answer) {
        Sighting &sighting = sightings.emplace_back(
            Sighting{&one.labels, one.labels.value(nameLabel), names.nodeIn(one.labels)});
        for (const QString &label : NodeNames::labels()) {
            if (sighting.node.isEmpty() && sighting.otherName.isEmpty())
                sighting.otherName = one.labels.value(label);
        }
        sighting.isForeign = names.isComplete && !sighting.otherName.isEmpty();
    }
    return sightings;
}

/// The series that agree in the labels which may tell clusters apart.
struct Candidate {
    QStringList values;
    Sightings sightings;
    QSet<QString> ours;
    qsizetype foreign = 0;
    bool isFirm = false;
    bool hasEveryNode = false; ///< Its series are of a kind that every node has.

    Candidate(QStringList labelValues, Sightings all)
        : values(std::move(labelValues)), sightings(std::move(all))
    {
        isFirm = std::ranges::any_of(sightings, &Sighting::isFirm);
        QHash<QString, QSet<QString>> foreignByWitness;
        for (const Sighting &one : sightings) {
            hasEveryNode |= one.witness == ofKubernetes;
            if (!one.node.isEmpty())
                ours.insert(one.node);
            if (one.isForeign && one.isFirm() == isFirm)
                foreign = std::max(foreign, (foreignByWitness[one.witness] << one.otherName).size());
        }
    }

    bool isMostlyForeign() const { return isFirm && foreign > ours.size(); }
    bool isUnlabelled() const { return values.join(QString()).isEmpty(); }
    /// The share of all nodes, its own and ours, that are both.
    double likeness(const NodeNames &names) const
    {
        return double(ours.size()) / double(std::max<qsizetype>(names.count + foreign, 1));
    }
    bool mayBeOurs(const NodeNames &names) const
    {
        return ours.size() > foreign && (!hasEveryNode || 2 * ours.size() >= names.count);
    }
};

std::vector<Candidate> candidatesBy(const QStringList &labels, const Sightings &sightings)
{
    std::map<QStringList, Sightings> groups;
    for (const Sighting &one : sightings)
        groups[one.valuesOf(labels)].push_back(one);
    std::vector<Candidate> candidates;
    candidates.reserve(groups.size());
    for (auto &[values, members] : groups)
        candidates.emplace_back(values, std::move(members));
    return candidates;
}

/// Whether both have the same kind of series for one of our nodes.
bool overlap(const Candidate &one, const Candidate &other)
{
    QSet<std::pair<QString, QString>> seen;
    for (const Sighting &sighting : one.sightings)
        seen.insert({sighting.witness, sighting.node});
    return std::ranges::any_of(other.sightings, [&](const Sighting &sighting) {
        return !sighting.node.isEmpty() && seen.contains({sighting.witness, sighting.node});
    });
}

/// Null unless one is clearly ours. A second one may be ours too, where only some of our series have the
/// labels.
const Candidate *bestOf(const std::vector<Candidate> &candidates, const NodeNames &names)
{
    const auto likeness = [&](const Candidate &one) { return one.likeness(names); };
    const Candidate *best = &*std::ranges::max_element(candidates, {}, likeness);
    std::vector<const Candidate *> rivals;
    for (const Candidate &one : candidates) {
        // One that merely lacks some of our nodes may be ours, with a few exporters down.
        const bool isRuledOut =
            one.ours.isEmpty() || (one.foreign > 0 && 2 * likeness(one) <= likeness(*best));
        if (&one != best && !isRuledOut)
            rivals.push_back(&one);
    }
    if (!best->mayBeOurs(names) || rivals.size() > 1)
        return nullptr;
    if (rivals.empty())
        return best;
    const Candidate *rival = rivals.front();
    if (rival->isUnlabelled() == best->isUnlabelled() || !rival->mayBeOurs(names) || overlap(*best, *rival))
        return nullptr;
    return best->isUnlabelled() ? rival : best;
}

/// Series without the labels count as ours, unless some of them are seen not to be.
QStringList matchersFor(const QStringList &labels, const Candidate &best, const std::vector<Candidate> &all,
                        bool ifUnseen)
{
    const auto unlabelled = std::ranges::find_if(all, &Candidate::isUnlabelled);
    const bool takesUnlabelled = unlabelled == all.end() ? ifUnseen
                                                         : unlabelled->ours.size() > unlabelled->foreign &&
                                                               !overlap(best, *unlabelled);
    QStringList matchers;
    for (qsizetype i = 0; i < labels.size(); ++i) {
        const QString &value = best.values[i];
        matchers.append(matcherOf(labels[i], takesUnlabelled && !value.isEmpty()
                                                 ? QStringList{value, QString()}
                                                 : QStringList{value}));
    }
    return matchers;
}

/// Whether one of our nodes' names may stand for two machines. Series that do not say which machine they are
/// of are told apart by these labels.
bool hasTwins(const Sightings &sightings, const QStringList &labels)
{
    QHash<std::pair<QString, QString>, QStringList> machines;
    return std::ranges::any_of(sightings, [&](const Sighting &one) {
        const QStringList machine =
            one.machine().isEmpty() ? one.valuesOf(labels) : QStringList{one.machine()};
        const QStringList before = std::exchange(machines[{one.witness, one.node}], machine);
        return !one.node.isEmpty() && !before.isEmpty() && before != machine;
    });
}

/// The labels that neither an exporter nor the discovery of its pod sets, so that they may be of the whole
/// cluster.
QStringList otherLabelsIn(const Sightings &sightings)
{
    static const QRegularExpression ofOneTarget(
        u"^(__|batchscope_|exported_|pod|dra_|GPU_I_|DCGM_|prometheus)|(version|replica|namespace|hash|"
        u"generation)$|"
        u"^(job|service|endpoint|container|container_name|app|gpu|vgpu|uuid|UUID|device|modelName|pci_bus_id|"
        u"machine|"
        u"release|sysname|domainname|os_image|provider_id|internal_ip|system_uuid)$"_s);
    QSet<QString> all;
    for (const Sighting &one : sightings) {
        for (auto label = one.labels->keyBegin(); label != one.labels->keyEnd(); ++label)
            all.insert(*label);
    }
    QStringList labels(all.begin(), all.end());
    labels.removeIf([](const QString &label) {
        return !isLabelName(label) || ofOneTarget.match(label).hasMatch() ||
               NodeNames::labels().contains(label) || clusterLabels().contains(label);
    });
    labels.sort();
    return labels;
}

StoreScope refusal(StoreScope::Verdict verdict, const QStringList &labels,
                   const std::vector<Candidate> &candidates)
{
    QStringList choices;
    for (const Candidate &one : candidates) {
        QStringList matchers;
        for (qsizetype i = 0; i < labels.size(); ++i)
            matchers.append(matcherOf(labels[i], {plainLine(one.values[i], 80)}));
        if (!matchers.isEmpty())
            choices.append(matchers.join(u','));
    }
    const QString cause = verdict == StoreScope::Verdict::Several
                              ? tr("The store seems to hold several clusters, and the names of their nodes "
                                   "do not tell which is this one.")
                              : tr("Most of the nodes that the store knows are not this cluster's, so it may "
                                   "be the store of another.");
    const QString advice =
        choices.isEmpty()
            ? tr("Set prometheus.selector to matchers that pick this cluster's series.")
            : tr("Set prometheus.selector to the matchers that pick this cluster. The store has %1.")
                  .arg(shortList(choices, 5));
    return {.verdict = verdict, .problem = tr("%1 None of its figures are used. %2").arg(cause, advice)};
}

/// The labels that every series has, as it has those that a Prometheus adds for its whole cluster.
QStringList onEverySeries(QStringList labels, const Sightings &sightings)
{
    labels.removeIf([&](const QString &label) {
        return std::ranges::any_of(sightings,
                                   [&](const Sighting &one) { return !one.labels->contains(label); });
    });
    return labels;
}

/// The one that has all of our nodes and no others, if this label picks such a one.
const Candidate *pickedAlone(const std::vector<Candidate> &candidates, const Candidate &all,
                             const NodeNames &names)
{
    const Candidate *best = candidates.size() > 1 ? bestOf(candidates, names) : nullptr;
    if (!best || best->ours != all.ours || best->foreign > 0)
        return nullptr;
    // Machines that are in no cluster must not cost us the series that lack one of our exporter's labels.
    const Candidate &first = candidates.front();
    return candidates.size() == 2 && best != &first && first.isUnlabelled() && !first.isFirm ? nullptr : best;
}

/// For series that the usual labels do not tell apart. `matchers` has picked them.
StoreScope narrowFurther(const Candidate &all, QStringList matchers, const NodeNames &names)
{
    const QStringList labels = otherLabelsIn(all.sightings);
    const QStringList external = onEverySeries(labels, all.sightings);
    const bool twins = hasTwins(all.sightings, external);
    const bool hasOthers =
        std::ranges::any_of(all.sightings, [](const Sighting &one) { return !one.otherName.isEmpty(); });
    std::optional<StoreScope> undecided;
    for (const QString &label : twins || hasOthers ? labels : QStringList()) {
        const std::vector<Candidate> candidates = candidatesBy({label}, all.sightings);
        const auto stillHasTwins = [&](const Candidate &one) { return hasTwins(one.sightings, external); };
        if (const Candidate *best = pickedAlone(candidates, all, names);
            best && !stillHasTwins(*best) && (names.isComplete || external.contains(label))) {
            matchers += matchersFor({label}, *best, candidates, true);
            return {.matchers = matchers.join(u','), .nodes = best->ours.size()};
        }
        const bool partsClusters = twins ? std::ranges::none_of(candidates, stillHasTwins)
                                         : external.contains(label) && !all.ours.isEmpty() &&
                                               candidates.size() > 1 &&
                                               std::ranges::any_of(candidates, &Candidate::isMostlyForeign);
        if (partsClusters && !undecided)
            undecided = refusal(StoreScope::Verdict::Several, {label}, candidates);
    }
    const std::vector<Candidate> jobs = candidatesBy({u"job"_s}, all.sightings);
    const auto isForeignJob = [](const Candidate &job) {
        return job.isMostlyForeign() && job.ours.isEmpty();
    };
    if (twins || undecided ||
        (jobs.size() > 1 && !all.ours.isEmpty() && std::ranges::any_of(jobs, isForeignJob)))
        return undecided.value_or(refusal(StoreScope::Verdict::Several, {}, {}));
    if (names.isComplete && all.isFirm && !all.mayBeOurs(names))
        return refusal(StoreScope::Verdict::Foreign, {}, {});
    return {.matchers = matchers.join(u','), .nodes = all.ours.size()};
}

} // namespace

const QStringList &clusterLabels()
{
    static const QStringList labels =
        u"cluster cluster_name cluster_id clusterName k8s_cluster k8s_cluster_name kubernetes_cluster __tenant_id__"_s
            .split(u' ');
    return labels;
}

QString scopeExpression()
{
    // One card stands for its node. Under MIG, a card has no series of utilization.
    const QString gpus = uR"(DCGM_FI_DEV_GPU_UTIL{gpu="0"} or DCGM_FI_DEV_FB_FREE{gpu="0"})"_s;
    QStringList terms{namedAs(gpus, ofGpus)};
    for (const QString &metric :
         {QString(ofKubernetes), u"node_uname_info"_s, u"node_memory_MemTotal_bytes"_s})
        terms.append(namedAs(metric, metric));
    return terms.join(u" or ");
}

StoreScope scopeOf(const std::vector<MetricValue> &answer, const NodeNames &names, const QString &selector)
{
    const Sightings sightings = sightingsIn(answer, names);
    if (!selector.isEmpty())
        return {.matchers = selector, .nodes = Candidate({}, sightings).ours.size()};
    QStringList labels = clusterLabels();
    labels.removeIf([&](const QString &label) {
        return std::ranges::none_of(sightings,
                                    [&](const Sighting &one) { return one.labels->contains(label); });
    });
    if (labels.isEmpty())
        return narrowFurther({{}, sightings}, {}, names);

    const std::vector<Candidate> candidates = candidatesBy(labels, sightings);
    const Candidate &first = candidates.front();
    // A single one is judged further on, unless nothing at all speaks for it.
    const bool isAlone = candidates.size() == 1 && (!first.ours.isEmpty() || first.foreign == 0);
    const Candidate *best = isAlone ? &first : bestOf(candidates, names);
    if (!best) {
        const bool mayBeThere =
            !names.isComplete ||
            std::ranges::any_of(candidates, [&](const Candidate &one) { return one.mayBeOurs(names); });
        return refusal(mayBeThere ? StoreScope::Verdict::Several : StoreScope::Verdict::Foreign, labels,
                       candidates);
    }
    // Even a single one is picked by its labels, since the store's past may hold others.
    return narrowFurther(*best, matchersFor(labels, *best, candidates, isAlone), names);
}

QString StoreScope::describe(const NodeNames &names) const
{
    const QString seen = nodes > 0 ? tr("It has series of %1 of this cluster's %2.")
                                         .arg(formatCount(nodes), countOf(names.count, "node", "nodes"))
                                   : tr("None of this cluster's nodes was found in it, by the series of "
                                        "kube-state-metrics, node-exporter and DCGM exporter.");
    return matchers.isEmpty() ? seen
                              : tr("%1 Queries are narrowed to %2.").arg(seen, plainLine(matchers, 200));
}

} // namespace batchscope
