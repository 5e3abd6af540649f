#include "models/admission/autoscalers.h"

#include "models/admission/amounts.h"
#include "models/support/format.h"

#include <QRegularExpression>

#include <algorithm>

namespace batchscope {

namespace {

using Outlook = NodeProspect::Outlook;

QString clusterAutoscaler()
{
    return tr("The Cluster Autoscaler");
}
QString karpenter()
{
    return u"Karpenter"_s;
}

/// " 4 min ago", to follow a verb. Empty for a time that is not known.
QString ago(std::optional<Timestamp> time, Timestamp now)
{
    return time ? tr(" %1 ago").arg(formatAge(std::max(now - *time, Duration::zero()))) : QString();
}

NodeProspect refusalBy(const QString &autoscaler, const EventNotes::Note &note)
{
    return {Outlook::NotComing, autoscaler, note.at, tr("No node is coming for it."), note.message};
}

std::optional<NodeProspect> prospectOfRequest(const NodeOrder *request, Timestamp now)
{
    if (!request || request->state == NodeOrder::State::Silent)
        return std::nullopt;
    const bool isComing = request->state == NodeOrder::State::Coming;
    return NodeProspect{
        isComing ? Outlook::Coming : Outlook::NotComing, tr("The autoscaler"), request->since,
        isComing ? tr("An autoscaler accepted its ProvisioningRequest %1%2, so a node may be coming.")
                       .arg(request->name, ago(request->since, now))
                 : tr("No node is coming through its ProvisioningRequest %1.").arg(request->name),
        request->message};
}

NodeProspect prospectOfGroup(const QString &group, const EventNotes::Note &note, const Snapshot &snapshot,
                             Timestamp now)
{
    // By default the Cluster Autoscaler gives up on a node after this long.
    constexpr Duration longestProvisioning = 15min;
    // On GKE a group's name is a whole URL.
    const QString asked =
        (group.isEmpty() ? tr("The Cluster Autoscaler asked for a node%1").arg(ago(note.at, now))
                         : tr("The Cluster Autoscaler asked its node group %1 for a node%2")
                               .arg(group.section(u'/', -1), ago(note.at, now)));
    const ScaleUpStatus status = snapshot.autoscalers.nodeGroups.value(group);
    const bool isProbed = status.probedAt && status.probedAt > note.at;
    NodeProspect prospect{Outlook::NotComing, clusterAutoscaler(), note.at};
    if (!snapshot.source(sources::autoscalerStatus).knows(u"kube-system"_s))
        prospect.unread = sources::autoscalerStatus;
    if (isProbed ? status.state == u"InProgress" : now - note.at.value_or(now) <= longestProvisioning) {
        prospect.outlook = Outlook::Coming;
        prospect.account = tr("%1, so a node may be coming.").arg(asked);
        if (note.firstAt && note.firstAt < note.at)
            prospect.account += tr(" It first asked%1.").arg(ago(note.firstAt, now));
    } else if (isProbed && status.state == u"Backoff") {
        prospect.account = tr("No node is coming for it. %1, and has backed off since.").arg(asked);
        prospect.quoted = status.error;
    } else if (isProbed) {
        prospect.account =
            tr("No node is coming for it. %1, and that group is no longer growing.").arg(asked);
    } else {
        prospect.outlook = Outlook::Unknown;
        prospect.account =
            tr("%1. By default it gives up after %2.").arg(asked, formatAge(longestProvisioning));
    }
    return prospect;
}

NodeProspect prospectOfScaleUp(const EventNotes::Note &note, const Snapshot &snapshot, Timestamp now)
{
    static const QRegularExpression group(uR"(\{(\S+) \d+->\d+)"_s);
    std::optional<NodeProspect> best;
    for (const QRegularExpressionMatch &match : group.globalMatch(note.message)) {
        if (NodeProspect one = prospectOfGroup(match.captured(1), note, snapshot, now);
            !best || one.outlook > best->outlook)
            best = std::move(one);
    }
    return best ? *best : prospectOfGroup({}, note, snapshot, now);
}

/// Reads a "Nominated" event. Karpenter also nominates nodes that already run, so only the NodeClaim shows
/// whether a new node is coming.
std::optional<NodeProspect> prospectOfNomination(const EventNotes::Note &note, const Snapshot &snapshot,
                                                 Timestamp now)
{
    static const QRegularExpression nominee(uR"(nodeclaim/([^\s,]+))"_s);
    const QString name = nominee.match(note.message).captured(1);
    if (name.isEmpty())
        return std::nullopt;
    const NodeOrder *claim = snapshot.autoscalers.nodeClaims.totals().find(name);
    if (!claim && snapshot.source(sources::nodeClaims).coverage != Coverage::All)
        return NodeProspect{
            Outlook::Unknown,
            karpenter(),
            note.at,
            tr("Karpenter chose the NodeClaim %1 for it. Whether that is a new node is not known.").arg(name),
            {},
            sources::nodeClaims};
    if (!claim)
        return NodeProspect{Outlook::NotComing, karpenter(), note.at,
                            tr("No node is coming for it. Karpenter chose the NodeClaim %1, which no longer "
                               "exists. That can mean that the cloud had no capacity.")
                                .arg(name)};
    if (claim->state == NodeOrder::State::Silent)
        return std::nullopt;
    if (claim->state == NodeOrder::State::Coming)
        return NodeProspect{Outlook::Coming, karpenter(), claim->since,
                            tr("Karpenter made the NodeClaim %1 for it%2, so a node may be coming.")
                                .arg(name, ago(claim->since, now))};
    return NodeProspect{Outlook::NotComing, karpenter(), claim->since,
                        (claim->message.isEmpty()
                             ? tr("No node is coming for it. Its NodeClaim %1 is being deleted.")
                             : tr("No node is coming for it. Its NodeClaim %1 fails to launch."))
                            .arg(name),
                        claim->message};
}

/// Adds the figures of the NodePools whose limits the refusal names.
NodeProspect refusalByKarpenter(const EventNotes::Note &note, const Snapshot &snapshot)
{
    static const QRegularExpression poolName(uR"((?:NodePool=|nodepool:? \")([\w.-]+))"_s);
    NodeProspect prospect = refusalBy(karpenter(), note);
    for (const QString &clause : note.message.split(u';')) {
        const NodePoolRecord *pool =
            clause.contains(u"exceed limits")
                ? snapshot.autoscalers.nodePools.totals().find(poolName.match(clause).captured(1))
                : nullptr;
        if (!pool)
            continue;
        QStringList limits;
        for (const auto &[resource, limit] : pool->limits)
            limits.append(
                tr("%1 of at most %2")
                    .arg(formatAmount(resource, pool->used[resource]), describeAmount(resource, limit)));
        if (!limits.isEmpty())
            prospect.account += tr(" The NodePool %1 has %2.").arg(pool->name, limits.join(tr(", and ")));
    }
    return prospect;
}

} // namespace

Autoscalers::Autoscalers(const Snapshot &snapshot, Timestamp now) : m_snapshot(snapshot), m_now(now)
{
    for (const auto &request : snapshot.autoscalers.provisioningRequests.records()) {
        // Kueue makes a new request for each attempt, and numbers them.
        const auto rankOf = [](const NodeOrder &one) {
            return std::tuple(one.created, one.name.size(), QStringView(one.name));
        };
        const NodeOrder *&newest = m_requestsByOwner[request->owner];
        if (!newest || rankOf(*request) > rankOf(*newest))
            newest = request.get();
    }
}

std::optional<NodeProspect> Autoscalers::prospectFor(const PodRecord &pod) const
{
    const NodeOrder *request = m_snapshot.autoscalers.provisioningRequests.totals().find(
        pod.waiting->provisioningRequest, pod.namespaceName);
    std::optional<NodeProspect> requested = prospectOfRequest(request, m_now);
    const EventNotes::Note note = m_snapshot.events.autoscalersNoteOn(pod);
    // Once a request has ended, the pod may get a node in the ordinary way.
    if (note.reason.isEmpty() ||
        (requested && (requested->outlook == Outlook::Coming || requested->since >= note.at)))
        return requested;
    if (note.reason == u"TriggeredScaleUp")
        return prospectOfScaleUp(note, m_snapshot, m_now);
    if (note.reason == u"Nominated")
        return prospectOfNomination(note, m_snapshot, m_now);
    return note.reason == u"FailedScheduling" ? refusalByKarpenter(note, m_snapshot)
                                              : refusalBy(clusterAutoscaler(), note);
}

std::optional<NodeProspect> Autoscalers::prospectFor(const Job &job) const
{
    std::optional<NodeProspect> best;
    std::optional<NodeProspect> refusal;
    const auto consider = [&](const std::optional<NodeProspect> &one) {
        if (one && one->outlook == Outlook::NotComing)
            refusal = one;
        if (one && (!best || std::tie(one->outlook, one->since) > std::tie(best->outlook, best->since)))
            best = one;
    };
    // A ProvisioningRequest stays after the job is admitted, so it counts only while the entry waits.
    if (const QueueEntry *entry = job.waitingEntry(); entry && !entry->uid.isEmpty())
        consider(prospectOfRequest(m_requestsByOwner.value(entry->uid), m_now));
    for (const PodRecord *pod : job.waitingPods) {
        if (pod->node.isEmpty())
            consider(prospectFor(*pod));
    }
    if (best && refusal && best->outlook == Outlook::Coming) {
        best->account += tr(" That is not so for all of its pods.");
        best->autoscaler = refusal->autoscaler;
        best->quoted = refusal->quoted;
    }
    return best;
}

} // namespace batchscope
