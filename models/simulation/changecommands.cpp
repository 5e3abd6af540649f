#include "models/simulation/changecommands.h"

namespace batchscope {

namespace {

struct CommandWriter {
    const ChangedCluster &cluster;
    const Cast &cast;
    const KubectlTarget &target;
    QStringList lines;
    size_t quotasWritten = 0;

    void write(QStringList arguments, const QString &namespaceName = {})
    {
        if (!namespaceName.isEmpty())
            arguments.append(u"--namespace="_s + namespaceName);
        lines.append(target.command(std::move(arguments)));
    }

    void comment(const QString &sentence) { lines.append(u"# "_s + plainLine(sentence)); }

    void operator()(const FinishJob &change)
    {
        QStringList names{change.job.name};
        // A pod group has no object of its own.
        if (const QList<int> parts = cast.partsOf(change.job.uid);
            cast[parts.first()].job->record->framework->isMadeOfPods()) {
            names.clear();
            for (const PodRecord *pod : cluster.snapshot.pods.totals().queued) {
                if (cast.diagnosis().jobs().ownerOf(*pod) == cast[parts.first()].job)
                    names.append(pod->name);
            }
            names.sort();
        }
        write(QStringList{u"delete"_s, change.job.resource} + names, change.job.namespaceName);
    }

    void operator()(const SubmitJobs &change)
    {
        write({u"create"_s, u"--filename="_s + change.file}, change.namespaceName);
    }

    void operator()(const SetQuota & /*change*/)
    {
        const QuotaChange &found = cluster.quotas[quotasWritten++];
        const Scheduler &rules = *cast.diagnosis().queues().domainOf(found.queue.scheduler).rules;
        write(QStringList{u"patch"_s} +
              rules.quotaPatch(*found.record, found.isCohort, *found.quota, found.nominal));
    }

    void operator()(const SetPriority &change)
    {
        for (const int part : cast.partsOf(change.job.uid)) {
            if (const QueueEntry *entry = cast[part].entry)
                write({u"patch"_s, cluster.snapshot.manager().info.entrySource, entry->name,
                       u"--type=merge"_s, uR"(--patch={"spec":{"priority":%1}})"_s.arg(change.priority)},
                      entry->namespaceName);
            else
                comment(tr("Give %1 a PriorityClass whose value is %2.")
                            .arg(change.job.qualifiedName(), QString::number(change.priority)));
        }
    }

    void operator()(const DrainNode &change) { write({u"drain"_s, change.node, u"--ignore-daemonsets"_s}); }

    void operator()(const AddNodes &change)
    {
        comment(tr("Grow the node pool of %1 by %2.").arg(change.node, QString::number(change.count)));
    }
};

} // namespace

QStringList commandsFor(const WhatIfChanges &changes, const ChangedCluster &cluster, const Cast &cast,
                        const KubectlTarget &target)
{
    CommandWriter writer{cluster, cast, target};
    // As in the play, a new job comes last. It could otherwise preempt for room that a later line makes.
    WhatIfChanges ordered = changes;
    std::ranges::stable_sort(ordered, {}, [](const WhatIfChange &one) {
        return std::pair(!std::holds_alternative<AddNodes>(one), std::holds_alternative<SubmitJobs>(one));
    });
    for (const WhatIfChange &change : ordered)
        std::visit(writer, change);
    if (!changesOfKind<DrainNode>(changes).empty()) {
        writer.comment(
            tr("A drain stops at a pod with an emptyDir volume, unless you add --delete-emptydir-data."));
        writer.comment(tr("It also stops at a pod with no controller, unless you add --force."));
    }
    return writer.lines;
}

} // namespace batchscope
