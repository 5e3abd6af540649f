#include "app/commands/whatifanswer.h"

#include "app/commands/console.h"
#include "app/commands/jobjson.h"
#include "app/commands/jsonvalues.h"
#include "models/cluster/requests.h"
#include "models/items/tables.h"
#include "models/simulation/fatewording.h"

#include <QJsonArray>

namespace batchscope {

namespace {

QJsonObject withNameOf(const JobFate &fate, QJsonObject fields)
{
    fields.insert(u"resource", fate.record->framework->resourceName);
    fields.insert(u"namespace", fate.record->namespaceName);
    fields.insert(u"name", fate.record->name);
    return fields;
}

QJsonObject admissionAsJson(const JobFate &fate)
{
    QJsonObject flavors;
    for (const auto &[resource, flavor] : fate.flavors.asKeyValueRange())
        flavors.insert(resource, flavor);
    return withNameOf(fate, {{u"flavors"_s, flavors},
                             {u"placed"_s, orNull(fate.isPlaced)},
                             {u"reducedPods"_s, orNull(fate.reducedPods)},
                             {u"withoutChange"_s, fate.needsNoChange}});
}

QJsonArray quotasAsJson(const std::vector<QuotaShift> &shifts)
{
    QJsonArray array;
    for (const QuotaShift &shift : shifts) {
        const auto asJson = [&](const QuotaShift::Level &level) {
            return QJsonObject{{u"nominal"_s, orNull(inBaseUnit(shift.resource, level.nominal))},
                               {u"used"_s, orNull(inBaseUnit(shift.resource, level.used))}};
        };
        array.append(QJsonObject{{u"scheduler"_s, shift.queue.scheduler.key()},
                                 {u"queue"_s, shift.queue.name},
                                 {u"flavor"_s, orNull(shift.flavor)},
                                 {u"resource"_s, shift.resource},
                                 {u"before"_s, asJson(shift.before)},
                                 {u"after"_s, asJson(shift.after)}});
    }
    return array;
}

QString titled(const QString &title, const QString &body)
{
    return body.isEmpty() ? QString() : u'\n' + title + u'\n' + body;
}

} // namespace

QByteArray whatIfAsJson(const WhatIfOutcome &outcome, const ContextLabel &context)
{
    QJsonArray admitted;
    QJsonArray preempted;
    QJsonArray readmitted;
    QJsonArray displaced;
    QJsonArray scheduled;
    QJsonArray waiting;
    for (const JobFate &fate : outcome.jobs) {
        if (fate.isAdmitted)
            admitted.append(admissionAsJson(fate));
        if (fate.isPreempted)
            preempted.append(withNameOf(
                fate, {{u"by"_s, orNull(fate.preemptor)}, {u"withoutChange"_s, fate.needsNoChange}}));
        if (fate.isReadmitted) {
            QJsonObject again = admissionAsJson(fate);
            again.insert(u"by", orNull(fate.preemptor));
            readmitted.append(again);
        }
        if (fate.isDisplaced)
            displaced.append(withNameOf(fate, {{u"placed"_s, orNull(fate.isPlaced)}}));
        if (fate.isScheduled)
            scheduled.append(withNameOf(
                fate, {{u"placed"_s, orNull(fate.isPlaced)}, {u"withoutChange"_s, fate.needsNoChange}}));
        if (fate.waiting)
            waiting.append(withNameOf(fate, {{u"waiting"_s, waitingAsJson(*fate.waiting)}}));
    }
    return toJsonText(
        QJsonDocument(QJsonObject{{u"schema"_s, 1},
                                  {u"context"_s, context.name},
                                  {u"demo"_s, context.isDemo},
                                  {u"generatedAt"_s, toRfc3339(outcome.at)},
                                  {u"admitted"_s, admitted},
                                  {u"preempted"_s, preempted},
                                  {u"readmitted"_s, readmitted},
                                  {u"displaced"_s, displaced},
                                  {u"scheduled"_s, scheduled},
                                  {u"waiting"_s, waiting},
                                  {u"quotas"_s, quotasAsJson(outcome.quotas)},
                                  {u"assumptions"_s, QJsonArray::fromStringList(outcome.assumptions)},
                                  {u"commands"_s, QJsonArray::fromStringList(outcome.commands)}}));
}

QString whatIfAsText(const WhatIfOutcome &outcome, const WhatIfChanges &changes, const ContextLabel &context)
{
    QStringList heading{tr("A simulation of %1").arg(context.name), tr("nothing was changed")};
    if (context.isDemo)
        heading.append(tr("Demo data"));
    QStringList phrases;
    for (const WhatIfChange &change : changes)
        phrases.append(describe(change));
    const QString premise =
        phrases.isEmpty() ? tr("If nothing changes:") : tr("If %1:").arg(phrases.join(tr(", and ")));

    const QString indent = u"  "_s;
    std::vector<JobFate> changing;
    std::ranges::copy_if(outcome.jobs, std::back_inserter(changing), &JobFate::changes);
    const QString jobs =
        changing.empty()
            ? QString()
            : TextTable::of(fatesTable(std::move(changing), outcome.catalogue), {}).render(indent);
    const QString quotas = outcome.quotas.empty()
                               ? QString()
                               : TextTable::of(quotaShiftsTable(outcome.quotas), {}).render(indent);
    QString assumptions;
    for (const QString &sentence : outcome.assumptions)
        assumptions += wrapped(sentence, indent);
    QString commands;
    for (const QString &line : outcome.commands)
        commands += indent + withControlsEscaped(line) + u'\n';
    return plainLine(heading.join(u" · "_s)) + u"\n\n"_s + wrapped(premise) +
           wrapped(summarise(outcome), indent) + titled(tr("Jobs"), jobs) + titled(tr("Quotas"), quotas) +
           titled(tr("Assumptions"), assumptions) + titled(tr("To make it so"), commands);
}

} // namespace batchscope
