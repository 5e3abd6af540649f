#include "models/findings/unhealthynodes.h"

#include "models/support/format.h"

namespace batchscope {

using namespace Qt::StringLiterals;

namespace {

QStringList jobsAtRiskOn(const QString &node, const JobIndex &jobs, const Snapshot &snapshot)
{
    QStringList names;
    for (const PodRecord *pod : snapshot.pods.totals().on(node).residents) {
        if (const Job *job = jobs.ownerOf(*pod); job && !isFinished(job->state))
            names.append(job->record->qualifiedName());
    }
    names.sort();
    names.removeDuplicates();
    return names;
}

QString nextStepFor(const NodeRow &node, const QString &command)
{
    if (command.isEmpty())
        return tr("It is cordoned already. Uncordon it once it has been repaired or tested.");
    return (node.health.state == Health::Faulty
                ? tr("Run %1 to keep new pods off it until it is repaired.")
                : tr("If this lasts, run %1 to keep new pods off it, and test it."))
        .arg(command);
}

} // namespace

QString cordonCommandFor(const NodeRow &node, const KubectlTarget &kubectl)
{
    if (node.health.state < Health::Suspect || node.cordoned)
        return {};
    return kubectl.command({u"cordon"_s, node.name});
}

std::vector<Finding> findUnhealthyNodes(const Listing<NodeRow> &nodes, const JobIndex &jobs,
                                        const Snapshot &snapshot, const KubectlTarget &kubectl)
{
    constexpr qsizetype mostNamed = 8;
    std::vector<Finding> findings;
    for (const NodeRow &node : nodes.rows) {
        if (node.health.state < Health::Suspect)
            continue;
        const QStringList atRisk = jobsAtRiskOn(node.name, jobs, snapshot);
        const QString command = cordonCommandFor(node, kubectl);
        const QString risk =
            atRisk.size() == 1 ? tr(" The job %1 is at risk there.") : tr(" The jobs %1 are at risk there.");
        findings.push_back(
            {.kind = node.health.state == Health::Faulty ? FindingKind::FaultyNode : FindingKind::SuspectNode,
             .subject = node.name,
             .message = node.health.describe() +
                        (atRisk.isEmpty() ? QString() : risk.arg(shortList(atRisk, mostNamed))),
             .nextStep = nextStepFor(node, command),
             .gpus = qint64(std::max(node.wholeGpus().allocatable, node.wholeGpus().requested).value_or(0)),
             .since = node.health.problems.front().since,
             .node = node.name,
             .otherJobs = atRisk.mid(0, mostNamed),
             .command = command});
    }
    return findings;
}

} // namespace batchscope
