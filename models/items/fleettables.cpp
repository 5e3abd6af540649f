#include "models/fleet/fleet.h"
#include "models/items/tablebuilder.h"
#include "models/items/tables.h"

namespace batchscope {

namespace {

using Kind = Column::Kind;
} // namespace

Table fleetJobsTable(const std::shared_ptr<const Fleet> &fleet)
{
    using Job = Fleet::Job;
    const auto inItsCluster = [](const Job &row, Drilldown link) {
        link.context = row.seenBy->context.name;
        return link;
    };
    const auto linkToJob = [=](const Job &row) {
        return inItsCluster(row,
                            Drilldown::toJob(row.job->uid, row.job->namespaceName + u'/' + row.job->name));
    };
    const auto matches = [](const Job &row, const RowFilter &filter) {
        return std::ranges::all_of(filter.words, [&](const QString &word) {
            if (const std::optional<bool> isNamed = namesPeople(word, row.job->owner, row.job->team))
                return *isNamed;
            if (const std::optional<QStringView> name = valueOfField(word, u"namespace"))
                return *name == row.job->namespaceName;
            return hasWord(word, {QString(row.job->namespaceName + u'/' + row.job->name), row.job->framework,
                                  keyOf(row.job->state), row.job->owner, row.job->team,
                                  row.seenBy->context.name, row.seenBy->context.alias});
        });
    };
    return TableOf<Job>(
               {fleet, &Fleet::jobs},
               [](const Job &row) {
                   return QByteArray(row.job->uid + '\n' + row.seenBy->context.name.toUtf8());
               },
               matches)
        .text({u"Name"_s, tr("Name"), tr("The job's top-level object.")}, 24,
              [](const Job &row) { return row.job->name; })
        .linkedTo(linkToJob)
        .text({u"Namespace"_s, tr("Namespace"), tr("The namespace of the job's object.")}, 15,
              [](const Job &row) { return row.job->namespaceName; })
        .linkedTo(
            [=](const Job &row) { return inItsCluster(row, Drilldown::toNamespace(row.job->namespaceName)); })
        .text({u"Cluster"_s, tr("Cluster"), tr("The context through which the job was read.")}, 14,
              [](const Job &row) { return row.seenBy->context.shortName(); })
        .linkedTo([=](const Job &row) { return inItsCluster(row, {Drilldown::Page::Overview}); })
        .text({u"Framework"_s, tr("Framework"), tr("The kind of the job's object.")}, 13,
              [](const Job &row) { return row.job->framework; })
        .column(
            {u"State"_s, tr("State"), tr("From the job, its queue and its pods.")}, Kind::Text, 12,
            [](const Job &row) { return Cell{labelOf(row.job->state), row.job->state}; },
            [](const Job &row) { return SortKey(double(row.job->state)); })
        .count({u"GPUs asked"_s, tr("GPUs requested"), tr("The whole GPUs that all the job's pods request.")},
               [](const Job &row) { return row.job->gpus; })
        .text(ownerColumn(), 9, [](const Job &row) { return row.job->owner; })
        .linkedTo([=](const Job &row) {
            const std::optional<Drilldown> link = linkToOwner(row.job->owner);
            return link ? std::optional(inItsCluster(row, *link)) : std::nullopt;
        })
        .ifRoom()
        .text(teamColumn(), 9, [](const Job &row) { return row.job->team; })
        .onRequest()
        .objects([](const Job &row) {
            return ObjectName::ofJob(row.seenBy->context.name, row.job->resource,
                                     row.job->namespaceName + u'/' + row.job->name, row.job->uid);
        })
        .leadingTo(linkToJob)
        .done();
}

Table fleetTable(const std::shared_ptr<const Fleet> &fleet)
{
    using Member = Fleet::Member;

    TableOf<Member> clusters(
        {fleet, &Fleet::clusters}, [](const Member &row) { return row.summary().context.name.toUtf8(); },
        everyRow);
    clusters
        .text({u"Cluster"_s, tr("Cluster")}, 20,
              [](const Member &row) { return row.summary().context.shortName(); })
        .text({u"Kueue"_s, tr("Kueue")}, 9, [](const Member &row) { return row.summary().describeKueue(); });
    for (const JobState state : {JobState::Running, JobState::Queued, JobState::Pending, JobState::Failed})
        clusters.count(columnNameOf(state), [state](const Member &row) {
            return row.summary().jobs.coverage == Coverage::None ? std::nullopt
                                                                 : std::optional(row.counts.jobs[state]);
        });
    return clusters
        .column(
            {u"Free GPUs"_s, tr("Free GPUs")}, Kind::Number, 9,
            [](const Member &row) { return Cell{formatDecimal(row.counts.freeGpus)}; },
            [](const Member &row) { return numberKey(row.counts.freeGpus); })
        .count({u"Findings"_s, tr("Findings")}, [](const Member &row) { return row.counts.findings; })
        .text({u"Jobs per framework"_s, tr("Jobs per framework")}, 30,
              [](const Member &row) { return row.counts.describeFrameworks(); })
        .ifRoom()
        .text({u"Note"_s, tr("Note")}, 20, [](const Member &row) { return row.note(); })
        .done();
}

} // namespace batchscope
