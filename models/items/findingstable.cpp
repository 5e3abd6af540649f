#include "models/items/tablebuilder.h"
#include "models/items/tables.h"

namespace batchscope {

Table findingsTable(const Provenance &from, const SharedRows<Finding> &findings)
{
    const auto matches = [](const Finding &finding, const RowFilter &filter) {
        return std::ranges::all_of(filter.words, [&](const QString &word) {
            if (const std::optional<QStringView> name = valueOfField(word, u"namespace"))
                return finding.subject.startsWith(name->toString() + u'/');
            const std::optional<QStringView> kind = valueOfField(word, u"is");
            return kind ? keyOf(finding.kind) == *kind
                        : hasWord(word, {labelOf(finding.kind), keyOf(finding.kind), finding.subject});
        });
    };
    return TableOf<Finding>(
               findings, [](const Finding &finding) { return finding.id().toUtf8(); }, matches)
        .text({u"Finding"_s, tr("Finding"),
               tr("What Batchscope has found wrong, from the cluster's objects and metrics.")},
              18,
              [from](const Finding &finding) {
                  return from.isSnoozed(finding.id()) ? tr("%1 (snoozed)").arg(labelOf(finding.kind))
                                                      : labelOf(finding.kind);
              })
        .text({u"Subject"_s, tr("About"), tr("The job, pod, node or configuration that it is about.")}, 24,
              [](const Finding &finding) { return finding.subject; })
        .linkedTo(Drilldown::toSubjectOf)
        .leadingTo(Drilldown::toSubjectOf)
        .column(
            {u"GPUs"_s, tr("GPUs at stake"),
             tr("The GPUs that the job or pod holds or asks for, or those of the node.")},
            Column::Kind::Number, 3,
            [](const Finding &finding) {
                return Cell{finding.gpus > 0 ? formatCount(finding.gpus) : QString()};
            },
            [](const Finding &finding) { return SortKey(double(finding.gpus)); })
        .ifRoom()
        .age({u"Since"_s, tr("Age"),
              tr("The time since the job was created, its GPUs went idle, or the node's problem began.")},
             from.at, [](const Finding &finding) { return finding.since; })
        .ifRoom()
        .text({u"Evidence and next step"_s, tr("Evidence and next step"),
               tr("What was seen, and what you can do about it.")},
              24, [](const Finding &finding) { return QString(finding.message + u' ' + finding.nextStep); })
        .done();
}

} // namespace batchscope
