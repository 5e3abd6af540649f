#include "models/items/tablebuilder.h"
#include "models/items/tables.h"

namespace batchscope {

Table queueMembersTable(const Provenance &from, const SharedRows<QueueMember> &members)
{
    static const std::array roles{tr("Holds quota"), tr("Holds quota, cannot be placed"), tr("Waits"),
                                  tr("Preempted, waits again")};
    const auto matches = [](const QueueMember &member, const RowFilter &filter) {
        return std::ranges::all_of(filter.words, [&](const QString &word) {
            if (word.startsWith(u"queue:"))
                return member.queue == word.section(u':', 1);
            if (word.startsWith(u"scheduler:"))
                return word.section(u':', 1).compare(member.scheduler.name, Qt::CaseInsensitive) == 0;
            return hasWord(word, {member.queue, member.job, roles.at(size_t(member.role))});
        });
    };
    return TableOf<QueueMember>(
               members, [](const QueueMember &member) { return member.uid; }, matches)
        .text({u"Queue"_s, tr("Queue")}, 16,
              [](const QueueMember &member) {
                  return member.isQueueNameShared ? u"%1 (%2)"_s.arg(member.queue, member.scheduler.name)
                                                  : member.queue;
              })
        .text({u"Job"_s, tr("Job")}, 26, [](const QueueMember &member) { return member.job; })
        .text({u"Standing"_s, tr("Standing")}, 27,
              [](const QueueMember &member) { return roles.at(size_t(member.role)); })
        .column(
            {u"Position"_s, tr("Position")}, Column::Kind::Number, 9,
            [](const QueueMember &member) {
                return Cell{member.position ? formatCount(member.position) : QString()};
            },
            [](const QueueMember &member) { return numberKey(member.position); })
        .count({u"GPUs"_s, tr("GPUs")}, [](const QueueMember &member) { return member.gpus; })
        .age({u"Since"_s, tr("For")}, from.at, [](const QueueMember &member) { return member.since; })
        .describedBy([context = from.context.name](const QueueMember &member) {
            return describeArguments(context, member.framework->resourceName(),
                                     member.job.section(u'/', 0, 0), member.job.section(u'/', 1), member.uid);
        })
        .keepingAlive(from.catalogue)
        .done();
}

Table flavorsTable(const SharedRows<FlavorRow> &flavors)
{
    return TableOf<FlavorRow>(
               flavors, [](const FlavorRow &row) { return row.name.toUtf8(); }, everyRow)
        .text({u"GPU flavor"_s, tr("GPU flavor")}, 12, [](const FlavorRow &row) { return row.name; })
        .count({u"Quota"_s, tr("Quota")}, [](const FlavorRow &row) { return row.quota; })
        .count({u"Quota held"_s, tr("Quota held")}, [](const FlavorRow &row) { return row.held; })
        .count({u"Held by jobs that cannot be placed"_s, tr("Held by jobs that cannot be placed")},
               [](const FlavorRow &row) { return row.heldUnplaced; })
        .count({u"Physical"_s, tr("Physical")}, [](const FlavorRow &row) { return row.physical; })
        .count({u"Free"_s, tr("Free")}, [](const FlavorRow &row) { return row.free; })
        .count({u"Largest pod that could start"_s, tr("Largest pod that could start")},
               [](const FlavorRow &row) { return row.largestPod; })
        .done();
}

Table queuesTable(const SharedRows<QueueRow> &queues)
{
    return TableOf<QueueRow>(
               queues, [](const QueueRow &row) { return row.uid; }, everyRow)
        .text({u"Queue"_s, tr("Queue")}, 16, [](const QueueRow &row) { return row.id.name; })
        .text({u"Scheduler"_s, tr("Scheduler")}, 9,
              [](const QueueRow &row) { return QString(row.id.scheduler.name); })
        .text({u"Within"_s, tr("Within")}, 16, [](const QueueRow &row) { return row.above.join(u", "); })
        .count({u"Pending"_s, tr("Pending")}, [](const QueueRow &row) { return row.pending; })
        .count({u"Admitted"_s, tr("Admitted")}, [](const QueueRow &row) { return row.admitted; })
        .done();
}

Table findingsTable(const SharedRows<Finding> &findings)
{
    return TableOf<Finding>(
               findings, [](const Finding &finding) { return finding.id().toUtf8(); }, everyRow)
        .text({u"Finding"_s, tr("Finding")}, 20, [](const Finding &finding) { return keyOf(finding.kind); })
        .text({u"Subject"_s, tr("Subject")}, 26, [](const Finding &finding) { return finding.subject; })
        .text({u"Evidence and next step"_s, tr("Evidence and next step")}, 40,
              [](const Finding &finding) { return QString(finding.message + u' ' + finding.nextStep); })
        .done();
}

} // namespace batchscope
