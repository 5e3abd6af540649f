#include "models/items/tablebuilder.h"
#include "models/items/tables.h"

namespace batchscope {

const Table &queueMembersTable()
{
    static const std::array roles{tr("Holds quota"), tr("Holds quota, cannot be placed"), tr("Waits"),
                                  tr("Preempted, waits again")};
    const auto matches = [](const QueueMember &member, const RowFilter &filter) {
        return std::ranges::all_of(filter.words, [&](const QString &word) {
            return word.startsWith(u"queue:")
                       ? member.queue == word.section(u':', 1)
                       : hasWord(word, {member.queue, member.job, roles.at(size_t(member.role))});
        });
    };
    static const Table table =
        TableOf<QueueMember>(
            [](const Analysis &analysis) -> const auto & { return analysis.queueMembers.all(); },
            [](const QueueMember &member) { return member.uid; }, matches)
            .text(tr("Queue"), 16, [](const QueueMember &member) { return member.queue; })
            .text(tr("Job"), 26, [](const QueueMember &member) { return member.job; })
            .text(tr("Standing"), 27, [](const QueueMember &member) { return roles.at(size_t(member.role)); })
            .column(
                tr("Position"), Column::Kind::Number, 9,
                [](const QueueMember &member) {
                    return Cell{member.position ? formatCount(member.position) : QString()};
                },
                [](const QueueMember &member) { return numberKey(member.position); })
            .count(tr("GPUs"), [](const QueueMember &member) { return member.gpus; })
            .age(tr("For"), tr("Since"), [](const QueueMember &member) { return member.since; })
            .describedBy([](const QueueMember &member, const Analysis &analysis) {
                const auto job = std::ranges::find(analysis.jobs.rows, member.uid,
                                                   [](const JobRow &one) { return one.record->uid; });
                return job == analysis.jobs.rows.end() ? QStringList() : describeArguments(*job, analysis);
            })
            .done();
    return table;
}

const Table &flavorsTable()
{
    static const Table table =
        TableOf<FlavorRow>([](const Analysis &analysis) -> const auto & { return analysis.flavors.all(); },
                           [](const FlavorRow &row) { return row.name.toUtf8(); }, everyRow)
            .text(tr("GPU flavor"), 12, [](const FlavorRow &row) { return row.name; })
            .count(tr("Quota"), [](const FlavorRow &row) { return row.quota; })
            .count(tr("Quota held"), [](const FlavorRow &row) { return row.held; })
            .count(tr("Held by jobs that cannot be placed"),
                   [](const FlavorRow &row) { return row.heldUnplaced; })
            .count(tr("Physical"), [](const FlavorRow &row) { return row.physical; })
            .count(tr("Free"), [](const FlavorRow &row) { return row.free; })
            .count(tr("Largest pod that could start"), [](const FlavorRow &row) { return row.largestPod; })
            .done();
    return table;
}

const Table &queuesTable()
{
    static const Table table =
        TableOf<QueueRow>([](const Analysis &analysis) -> const auto & { return analysis.queues.rows.all(); },
                          [](const QueueRow &row) { return row.uid; }, everyRow)
            .text(tr("Queue"), 16, [](const QueueRow &row) { return row.id.name; })
            .text(tr("Scheduler"), 9, [](const QueueRow &row) { return QString(row.id.scheduler.name); })
            .text(tr("Within"), 16, [](const QueueRow &row) { return row.above.join(u", "); })
            .count(tr("Pending"), [](const QueueRow &row) { return row.pending; })
            .count(tr("Admitted"), [](const QueueRow &row) { return row.admitted; })
            .done();
    return table;
}

const Table &findingsTable()
{
    static const Table table =
        TableOf<Finding>(
            [](const Analysis &analysis) -> const auto & { return analysis.findings.rows.all(); },
            [](const Finding &finding) { return finding.id().toUtf8(); }, everyRow)
            .text(tr("Finding"), 20, [](const Finding &finding) { return keyOf(finding.kind); })
            .text(tr("Subject"), 26, [](const Finding &finding) { return finding.subject; })
            .text(tr("Evidence and next step"), 40,
                  [](const Finding &finding) { return QString(finding.message + u' ' + finding.nextStep); })
            .done();
    return table;
}

} // namespace batchscope
