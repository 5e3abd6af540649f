#include "models/metrics/storescope.h"

#include "models/metrics/matchers.h"
#include "models/metrics/promql.h"
#include "models/support/format.h"

#include <QRegularExpression>

namespace batchscope {

namespace {

using Groups = std::vector<SightingGroup>;
using Verdict = StoreScope::Verdict;

StoreScope found(const QStringList &matchers, const SightingGroup &ours, const NodeNames &names)
{
    const qsizetype nodes = ours.ourNodes.size();
    QString explanation = nodes == 1 && names.count == 1 ? tr("It has series for this cluster's only node.")
                          : nodes > 0 ? tr("It has series for %1 of this cluster's %2 nodes.")
                                            .arg(formatCount(nodes), formatCount(names.count))
                                      : tr("None of this cluster's nodes was found in it, by the series of "
                                           "kube-state-metrics, node-exporter and GPU exporters.");
    if (!matchers.isEmpty())
        explanation += tr(" Queries are narrowed to %1.").arg(plainLine(matchers.join(u','), 200));
    return {Verdict::Found, matchers.join(u','), nodes, explanation};
}

/// A scope that refuses the store. Its explanation suggests each group's values of `labels` as a selector.
StoreScope refused(Verdict verdict, const QStringList &labels = {}, const Groups &groups = {})
{
    QStringList choices;
    for (const SightingGroup &group : groups) {
        QStringList matchers;
        for (qsizetype i = 0; i < labels.size(); ++i)
            matchers.append(matcherOf(labels[i], {plainLine(group.values[i], 80)}));
        choices.append(matchers.join(u','));
    }
    const QString cause = verdict == Verdict::Several
                              ? tr("The store seems to hold several clusters, and the names of their nodes "
                                   "do not tell which is this one.")
                              : tr("The nodes that the store knows do not match this cluster's, so it may be "
                                   "the store of another.");
    const QString advice =
        choices.isEmpty()
            ? tr("Set prometheus.selector to matchers that pick this cluster's series, or to job!=\"\" if "
                 "all are its own.")
            : tr("Set prometheus.selector to the matchers that pick this cluster. The store has %1.")
                  .arg(shortList(choices, 5));
    return {.verdict = verdict, .explanation = tr("%1 None of its figures are used. %2").arg(cause, advice)};
}

/// Null unless one of the groups is clearly our cluster.
const SightingGroup *ourGroupAmong(const Groups &groups, const NodeNames &names)
{
    const auto likeness = [&](const SightingGroup &one) { return one.likeness(names); };
    const SightingGroup *best = &*std::ranges::max_element(groups, {}, likeness);
    std::vector<const SightingGroup *> rivals;
    for (const SightingGroup &one : groups) {
        // A group that merely lacks some of our nodes may be ours, with a few exporters down.
        const bool isRuledOut =
            one.ourNodes.isEmpty() || (one.foreignNodes > 0 && 2 * likeness(one) <= likeness(*best));
        if (&one != best && !isRuledOut)
            rivals.push_back(&one);
    }
    if (!best->mayBeOurs(names) || rivals.size() > 1)
        return nullptr;
    if (rivals.empty())
        return best;
    // Where only some of our exporters' series have the labels, the rival is the rest of our own cluster.
    const SightingGroup *rival = rivals.front();
    if (rival->isUnlabelled() == best->isUnlabelled() || !rival->mayBeOurs(names) || best->overlaps(*rival))
        return nullptr;
    return best->isUnlabelled() ? rival : best;
}

/// Whether the series that lack the labels are seen to be ours too. Empty if no such series names a node.
std::optional<bool> areUnlabelledOurs(const Groups &groups, const SightingGroup &ours)
{
    const SightingGroup &first = groups.front();
    if (!first.isUnlabelled())
        return std::nullopt;
    return first.ourNodes.size() > first.foreignNodes && !ours.overlaps(first);
}

QStringList matchersFor(const QStringList &labels, const SightingGroup &ours, bool takesUnlabelled)
{
    QStringList matchers;
    for (qsizetype i = 0; i < labels.size(); ++i) {
        QStringList values{ours.values[i]};
        if (takesUnlabelled && !values.first().isEmpty())
            values.append(QString());
        matchers.append(matcherOf(labels[i], values));
    }
    return matchers;
}

/// The labels that neither an exporter nor the discovery of its pod sets, so that they may be of a whole
/// cluster.
QStringList otherLabelsIn(const Sightings &sightings)
{
    static const QRegularExpression ofOneTarget(
        u"^(__|batchscope_|exported_|pod|dra_|GPU_I_|DCGM_|app_kubernetes_io_|helm_sh_)|(version|replica|"
        u"namespace|hash|generation)$|"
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

/// Labels that often name a cluster's place or purpose, and that an exporter may also use for its own ends.
const QStringList &placeLabels()
{
    static const QStringList labels = u"env environment stage region site datacenter"_s.split(u' ');
    return labels;
}

/// Judges series that the usual labels do not tell apart, by whichever other label does.
class OtherLabels
{
public:
    OtherLabels(const SightingGroup &all, const NodeNames &names)
        : m_all(all), m_names(names), m_labels(otherLabelsIn(all.sightings)), m_external(m_labels)
    {
        m_external.removeIf([&](const QString &label) {
            return std::ranges::any_of(all.sightings,
                                       [&](const Sighting &one) { return !one.labels->contains(label); });
        });
        for (const QString &label : std::as_const(m_external))
            (groupedBy({label}, all.sightings).size() > 1 ? m_varying : m_constant).append(label);
        m_hasTwins = hasTwins(all.sightings, m_external);
    }

    /// Decides the scope. `matchers` are those that have already picked these series, and the result adds to
    /// them.
    StoreScope scope(const QStringList &matchers) const
    {
        const bool hasOthers =
            std::ranges::any_of(m_all.sightings, [](const Sighting &one) { return one.ourNode.isEmpty(); });

        for (const QStringList &labels : m_hasTwins || hasOthers ? labelsToTry() : QList<QStringList>()) {
            const Groups groups = groupedBy(labels, m_all.sightings);
            if (const SightingGroup *ours = setApartBy(labels, groups))
                return foundWithPlace(
                    matchers + matchersFor(labels, *ours, areUnlabelledOurs(groups, *ours).value_or(true)),
                    *ours);
        }
        const Groups groups = m_varying.isEmpty() ? Groups() : groupedBy(m_varying, m_all.sightings);
        const bool hasOtherCluster =
            !m_all.ourNodes.isEmpty() && std::ranges::any_of(groups, &SightingGroup::isMostlyForeign);
        if (m_hasTwins || hasOtherCluster || hasJobOfAnotherCluster())
            return refused(Verdict::Several, m_varying, groups);
        return isForeign() ? refused(Verdict::Foreign) : foundWithPlace(matchers, m_all);
    }

private:
    /// Each label by itself, and then those together in which all of our nodes agree, such as `env` and
    /// `region`.
    QList<QStringList> labelsToTry() const
    {
        QList<QStringList> tries;
        for (const QString &label : m_labels)
            tries.append({label});
        QStringList varying = m_varying;
        varying.removeIf([&](const QString &label) {
            return std::ranges::count_if(groupedBy({label}, m_all.sightings), [](const SightingGroup &one) {
                       return !one.ourNodes.isEmpty();
                   }) > 1;
        });
        if (varying.size() > 1)
            tries.append(varying);
        return tries;
    }

    /// The group that has all of our nodes and no others. Null if these labels set no such group apart.
    const SightingGroup *setApartBy(const QStringList &labels, const Groups &groups) const
    {
        const SightingGroup *ours = groups.size() > 1 ? ourGroupAmong(groups, m_names) : nullptr;
        if (!ours || ours->ourNodes != m_all.ourNodes || ours->foreignNodes > 0 ||
            hasTwins(ours->sightings, m_external))
            return nullptr;
        // Narrowing by a label that only some exporters set would lose series of our own. So such a label is
        // used only if another cluster is in the store, or if our series are those without the label.
        const bool isAnotherClusterThere = std::ranges::any_of(
            m_all.sightings, [](const Sighting &one) { return one.isForeign && one.isOfSomeCluster(); });
        return m_external.contains(labels.first()) || isAnotherClusterThere ||
                       (ours->isUnlabelled() && m_names.isComplete)
                   ? ours
                   : nullptr;
    }

    bool isForeign() const
    {
        // A narrow role knows only some of our nodes, but a full list must have those.
        if (!m_names.isComplete)
            return m_all.hasFullList && m_names.count > 0 && !m_all.mayBeOurs(m_names);
        return m_all.isOfSomeCluster ? !m_all.mayBeOurs(m_names)
                                     : m_all.ourNodes.isEmpty() && m_all.foreignNodes > 0;
    }

    /// Returns a found scope that also guards against clusters which show no nodes at present. A constant
    /// place label, such as `region`, is added to the matchers. If no matcher was given, the other labels
    /// that could reveal another cluster become `watchedLabels`.
    StoreScope foundWithPlace(QStringList matchers, const SightingGroup &ours) const
    {
        const bool isNamed = !matchers.isEmpty();
        QStringList watched = m_all.sightings.empty() ? clusterLabels() + placeLabels() : clusterLabels();
        for (const QString &label : m_constant) {
            if (placeLabels().contains(label))
                matchers.append(matcherOf(label, {ours.sightings.front().labels->value(label), QString()}));
            else
                watched.append(label);
        }
        StoreScope scope = found(matchers, ours, m_names);
        scope.watchedLabels = isNamed ? QStringList() : watched;
        return scope;
    }

    /// Whether one scrape job has our nodes, and another has the same kind of series for other nodes only.
    bool hasJobOfAnotherCluster() const
    {
        QSet<QString> witnessesOfOurs;
        for (const Sighting &one : m_all.sightings) {
            if (!one.ourNode.isEmpty())
                witnessesOfOurs.insert(one.witness);
        }
        return std::ranges::any_of(
            groupedBy({u"job"_s, nameLabel}, m_all.sightings), [&](const SightingGroup &job) {
                // Where the only full list of nodes is ours, another job's GPUs are those of a workstation or
                // the like.
                return job.isMostlyForeign() && job.ourNodes.isEmpty() &&
                       job.hasFullList == m_all.hasFullList && witnessesOfOurs.contains(job.values.last());
            });
    }

    const SightingGroup &m_all;
    const NodeNames &m_names;
    QStringList m_labels;
    /// The labels that every series has, as it has the external labels that a Prometheus adds for its
    /// cluster.
    QStringList m_external;
    QStringList m_constant; ///< The external labels that have one value.
    QStringList m_varying;  ///< The external labels that have several values.
    bool m_hasTwins = false;
};

} // namespace

const QStringList &clusterLabels()
{
    static const QStringList labels =
        u"cluster cluster_name cluster_id clusterName k8s_cluster k8s_cluster_name kubernetes_cluster __tenant_id__"_s
            .split(u' ');
    return labels;
}

StoreScope scopeOf(const std::vector<MetricValue> &answer, const NodeNames &names, const QString &selector)
{
    const SightingGroup all({}, sightingsIn(answer, names));
    if (!selector.isEmpty())
        return found({selector}, all, names);
    QStringList labels = clusterLabels();
    labels.removeIf([&](const QString &label) {
        return std::ranges::none_of(all.sightings,
                                    [&](const Sighting &one) { return one.labels->contains(label); });
    });
    if (labels.isEmpty())
        return OtherLabels(all, names).scope({});

    const Groups groups = groupedBy(labels, all.sightings);
    // A lone group may still be several clusters, which another label tells apart.
    const bool isLone = groups.size() == 1 && (!all.ourNodes.isEmpty() || all.foreignNodes == 0);
    const SightingGroup *ours = isLone ? &groups.front() : ourGroupAmong(groups, names);
    if (!ours) {
        const bool mayBeThere =
            !names.isComplete ||
            std::ranges::any_of(groups, [&](const SightingGroup &one) { return one.mayBeOurs(names); });
        return refused(mayBeThere ? Verdict::Several : Verdict::Foreign, labels, groups);
    }
    // Even a lone group is picked by its labels, since the store's past may hold other clusters.
    return OtherLabels(*ours, names)
        .scope(matchersFor(labels, *ours, areUnlabelledOurs(groups, *ours).value_or(isLone)));
}

} // namespace batchscope
